/* Complex arithmetic, for all FFT kernels.

   A `point` holds WIDTH complex numbers, with the real parts in one vector and the imaginary parts
   in another. Memory holds them interleaved; shuffle.cl converts between the two layouts.

   -D name  Meaning            Values          Set by
   WIDTH    Lanes in a vector  1, 2, 4, 8, 16  The CPU path's knob `width`; otherwise 1 */
#ifndef FOURIER_COMPLEX_CL
#define FOURIER_COMPLEX_CL

#include "common/types.cl"

/* Every function is inlined, so that constant arguments, such as a stage's number, fold away. An
   array that is indexed at run time would move from registers to memory. */
#if __OPENCL_C_VERSION__ >= 120 /* OpenCL C 1.1 has neither this macro nor `static` */
#define FORCE_INLINE static inline __attribute__((always_inline))
#else
#define FORCE_INLINE __attribute__((always_inline))
#endif

/* For a loop whose count is constant only once its function is inlined. Given UNROLLED, Clang would
   unroll it in part before that, and never finish. */
#ifdef __clang__
#define FULLY_UNROLLED _Pragma("clang loop unroll(full)")
#else
#define FULLY_UNROLLED UNROLLED
#endif

typedef REAL(WIDTH) lanes;

typedef struct {
  lanes re, im;
} point;

typedef struct {
  point sum, difference;
} butterfly_outputs;

FORCE_INLINE point make_point(lanes re, lanes im) {
  point made;
  made.re = re;
  made.im = im;
  return made;
}

FORCE_INLINE point add(point a, point b) {
  return make_point(a.re + b.re, a.im + b.im);
}

FORCE_INLINE point subtract(point a, point b) {
  return make_point(a.re - b.re, a.im - b.im);
}

/* a + factor x b. */
FORCE_INLINE point add_scaled(point a, real factor, point b) {
  return make_point(a.re + factor * b.re, a.im + factor * b.im);
}

FORCE_INLINE point conjugate(point a) {
  return make_point(a.re, -a.im);
}

FORCE_INLINE point times_minus_i(point a) {
  return make_point(a.im, -a.re);
}

FORCE_INLINE point multiply(point a, point b) {
  return make_point(a.re * b.re + a.im * -b.im, a.re * b.im + a.im * b.re);
}

/* The radix-2 butterfly a + w b and a - w b. Taking the difference as 2 a - sum makes it six
   multiply-adds in all. The sign goes with b, or a compiler keeps -w in a register of its own. */
FORCE_INLINE butterfly_outputs butterfly(point a, point b, point w) {
  butterfly_outputs out;
  out.sum = make_point(a.re + w.re * b.re + w.im * -b.im, a.im + w.re * b.im + w.im * b.re);
  out.difference = make_point(2 * a.re - out.sum.re, 2 * a.im - out.sum.im);
  return out;
}

/* Entry `at` of a table of complex numbers, in every lane. */
FORCE_INLINE point table_entry(global const real *restrict table, index_t at) {
  if (WIDTH > 1) /* a CPU broadcasts a real as it loads it */
    return make_point(table[2 * at], table[2 * at + 1]);
  const REAL(2) entry = ((global const REAL(2) *)table)[at];
  return make_point(entry.x, entry.y);
}

#endif
