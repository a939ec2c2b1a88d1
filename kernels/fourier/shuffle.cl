/* Shuffles of a pair of vectors, for CPUs. The pair travels as a point's `re` and `im`.

   Each result takes one instruction. Most shuffle instructions work within each 16-byte segment of
   a vector, so deinterleave leaves the numbers out of order, and interleave restores the order.
   With 8 floats:

     in memory      r0 i0 r1 i1 | r2 i2 r3 i3     r4 i4 r5 i5 | r6 i6 r7 i7
     deinterleaved  r0 r1 r4 r5 | r2 r3 r6 r7     i0 i1 i4 i5 | i2 i3 i6 i7

   It takes WIDTH, as complex.cl does. */
#ifndef FOURIER_SHUFFLE_CL
#define FOURIER_SHUFFLE_CL

#include "fourier/complex.cl"

/* SEGMENT is the number of lanes in 16 bytes, or in a shorter vector. */
#ifdef PRECISION_FP64
#define SEGMENT 2
#define SHUFFLE_MASK WIDE(ulong, WIDTH)
#else
#define SEGMENT (WIDTH < 4 ? 2 : 4)
#define SHUFFLE_MASK WIDE(uint, WIDTH)
#endif
#define HALF_SEGMENT (SEGMENT / 2)

/* A rule gives the source of a `lane` of result `out`, 0 or 1. Sources below WIDTH are lanes of the
   first vector, and the others of the second. Only SWAP_RULE has a use for `size`. These are macros
   because a shuffle's indices must be constant expressions. */
#define IN_SEGMENT(lane, vector, place) ((vector)*WIDTH + (lane) / SEGMENT * SEGMENT + (place))
#define DEINTERLEAVE_RULE(lane, out, size)                                                         \
  IN_SEGMENT(lane, (lane) % SEGMENT / HALF_SEGMENT, (lane) % HALF_SEGMENT * 2 + (out))
#define INTERLEAVE_RULE(lane, out, size)                                                           \
  IN_SEGMENT(lane, (lane) % 2, (lane) % SEGMENT / 2 + (out)*HALF_SEGMENT)
#define SWAP_RULE(lane, out, size)                                                                 \
  ((lane) + ((lane) & (size) ? WIDTH - (size) : 0) + (out) * (size))

/* The list of a rule's sources for 2, 4, 8 or 16 lanes, starting at lane `at`. */
#define SOURCES_2(RULE, at, out, size) RULE(at, out, size), RULE(at + 1, out, size)
#define SOURCES_4(RULE, at, out, size)                                                             \
  SOURCES_2(RULE, at, out, size), SOURCES_2(RULE, at + 2, out, size)
#define SOURCES_8(RULE, at, out, size)                                                             \
  SOURCES_4(RULE, at, out, size), SOURCES_4(RULE, at + 4, out, size)
#define SOURCES_16(RULE, at, out, size)                                                            \
  SOURCES_8(RULE, at, out, size), SOURCES_8(RULE, at + 8, out, size)
#define SOURCES JOIN(SOURCES_, WIDTH)

/* Result `out` of a shuffle. Clang's builtin is preferred, since PoCL's shuffle2 moves one lane at
   a time, and LLVM does not merge a chain of those back into vector shuffles. */
#if WIDTH == 1
#define PICK(pair, RULE, out, size) ((out) ? (pair).im : (pair).re)
#elif defined(__clang__)
#define PICK(pair, RULE, out, size)                                                                \
  __builtin_shufflevector((pair).re, (pair).im, SOURCES(RULE, 0, out, size))
#else
#define PICK(pair, RULE, out, size)                                                                \
  shuffle2((pair).re, (pair).im, (SHUFFLE_MASK)(SOURCES(RULE, 0, out, size)))
#endif
#define SHUFFLE(pair, RULE, size) make_point(PICK(pair, RULE, 0, size), PICK(pair, RULE, 1, size))

/* Splits WIDTH interleaved complex numbers into their real and imaginary parts. */
FORCE_INLINE point deinterleave(point pair) {
  return SHUFFLE(pair, DEINTERLEAVE_RULE, 0);
}

/* Which of the WIDTH numbers deinterleave puts in a lane. */
FORCE_INLINE uint number_in_lane(uint lane) {
  return lane / SEGMENT * HALF_SEGMENT + lane % HALF_SEGMENT +
         lane % SEGMENT / HALF_SEGMENT * (WIDTH / 2);
}

FORCE_INLINE point interleave(point pair) {
  return SHUFFLE(pair, INTERLEAVE_RULE, 0);
}

/* The WIDTH entries of a table from entry `at`, one in each lane as deinterleave orders them. */
FORCE_INLINE point table_entries(global const real *restrict table, index_t at) {
  typedef lanes unaligned __attribute__((aligned(sizeof(real))));
  global const unaligned *run = (global const unaligned *)(table + 2 * at);
  return WIDTH > 1 ? deinterleave(make_point(run[0], run[1])) : table_entry(table, at);
}

/* One step of a transposition, on two rows that are `size` apart: they swap blocks of `size` lanes,
   or within a segment they interleave. `% WIDTH` keeps the unused cases' indices in range. */
FORCE_INLINE point transpose_step(point rows, uint size) {
  if (size < SEGMENT)
    return interleave(rows);
  if (size == 2)
    return SHUFFLE(rows, SWAP_RULE, 2 % WIDTH);
  if (size == 4)
    return SHUFFLE(rows, SWAP_RULE, 4 % WIDTH);
  return SHUFFLE(rows, SWAP_RULE, 8 % WIDTH);
}

#endif
