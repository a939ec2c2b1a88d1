/* The response x (2 + 0.001 s)^-0.75 of tuned kernels, without pow. */
#ifndef LRN_RESPONSE_CL
#define LRN_RESPONSE_CL

#include "common/types.cl"

#ifdef PRECISION_FP64
#define GUESS_ROOT(n, t) WIDE(as_double, n)(0x4feb0c0b00000000L - (WIDE(as_long, n)(t) >> 2))
#define NEWTON_STEPS 2
#define SERIES_TERMS 3
#else
#define GUESS_ROOT(n, t) WIDE(as_float, n)(0x4f586000 - (WIDE(as_int, n)(t) >> 2))
#define NEWTON_STEPS 0
#define SERIES_TERMS 6
#endif

#ifdef CPU_PATH
/* Two roots and a division would be slower than memory. A quarter of t's bits, negated, gives r
   within 3.2% of t^-0.25; with e = 1 - t r^4, the power is r^3 (1 - e)^-0.75, a binomial series. */
#define INVERSE_POWER(n, t)                                                                        \
  REAL(n) root = GUESS_ROOT(n, t), square = root * root, miss = 1 - t * square * square;           \
  UNROLLED for (int step = 0; step < NEWTON_STEPS; step++) {                                       \
    root += root * 0.25f * miss;                                                                   \
    square = root * root;                                                                          \
    miss = 1 - t * square * square;                                                                \
  }                                                                                                \
  real factors[SERIES_TERMS + 1] = {1};                                                            \
  UNROLLED for (int k = 1; k <= SERIES_TERMS; k++) factors[k] = factors[k - 1] * (k - 0.25f) / k;  \
  REAL(n) series = factors[SERIES_TERMS];                                                          \
  UNROLLED for (int k = SERIES_TERMS - 1; k >= 0; k--) series = series * miss + factors[k];        \
  const REAL(n) power = square * root * series
#else
#define INVERSE_POWER(n, t) const REAL(n) root = rsqrt(t), power = root * root * rsqrt(root)
#endif

#ifdef PRECISION_FP64
#define THOUSANDTH 0.001
#else
#define THOUSANDTH 0.001f
#endif

#define DEFINE_RESPONSE(n)                                                                         \
  INLINED REAL(n) JOIN(response, n)(REAL(n) x, REAL(n) squares) {                                  \
    const REAL(n) t = 2 + THOUSANDTH * squares;                                                    \
    INVERSE_POWER(n, t);                                                                           \
    return x * power;                                                                              \
  }
DEFINE_RESPONSE(1)
DEFINE_RESPONSE(2)
DEFINE_RESPONSE(4)
DEFINE_RESPONSE(8)
DEFINE_RESPONSE(16)
#define RESPONSE(n, x, squares) JOIN(response, n)(x, squares)

#endif
