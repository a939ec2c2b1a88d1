/* Moves points between registers and global memory, where real and imaginary parts alternate.

   It takes WIDTH, as complex.cl does, and BYPASS_CACHE, as common/types.cl does. */
#ifndef FOURIER_MEMORY_CL
#define FOURIER_MEMORY_CL

#include "fourier/shuffle.cl"

/* Loads one complex number into every lane. */
FORCE_INLINE point load_point(global const storage *source) {
  const REAL(2) value = LOAD_ALIGNED(2, source, 0);
  return make_point(value.x, value.y);
}

/* Stores the complex number in the first lane. */
FORCE_INLINE void store_point(point value, global storage *target) {
  const REAL(2) first =
      (REAL(2))(BY_WIDTH(WIDTH, value.re, value.re.x), BY_WIDTH(WIDTH, value.im, value.im.x));
  STORE_ALIGNED(2, first, target, 0);
}

/* A hop or an odd length leaves vectors unaligned. vload would allow that too, but PoCL splits a
   vload whose lanes are shuffled next. */
typedef PACKED(WIDTH) unaligned_lanes __attribute__((aligned(sizeof(PACKED(1)))));

FORCE_INLINE lanes load_lanes(global const storage *source) {
  return UNPACK(WIDTH, *(global const unaligned_lanes *)source);
}

/* The host asks to bypass the cache only where all vectors are aligned. */
FORCE_INLINE void store_lanes(lanes value, global storage *target) {
#ifdef BYPASS_CACHE
  STORE_OUTPUT(WIDTH, value, target, 0);
#else
  *(global unaligned_lanes *)target = PACK(WIDTH, value);
#endif
}

/* Loads WIDTH consecutive complex numbers, one into each lane. */
FORCE_INLINE point load_points(global const storage *source) {
  if (WIDTH == 1)
    return load_point(source);
  return deinterleave(make_point(load_lanes(source), load_lanes(source + WIDTH)));
}

FORCE_INLINE void store_points(point value, global storage *target) {
  if (WIDTH == 1) {
    store_point(value, target);
  } else {
    const point pair = interleave(value);
    store_lanes(pair.re, target);
    store_lanes(pair.im, target + WIDTH);
  }
}

#endif
