/* The response x (2 + 0.001 s)^-0.75 of tuned kernels, without pow. It is taken as
   GAIN x (2000 + s)^-0.75, so that a square and its constant are one multiply-add. */
#ifndef LRN_RESPONSE_CL
#define LRN_RESPONSE_CL

#include "common/polynomial.cl"

#ifdef PRECISION_FP64
#define GAIN 177.82794100389228
#define GUESS_ROOT(n, t) WIDE(as_double, n)(0x4feb020000000000L - (WIDE(as_long, n)(t) >> 2))
#define NEWTON_STEPS 2
constant real power_series[] = {GAIN, 0.75 * GAIN, 0.65625 * GAIN, 0.6015625 * GAIN};
#else
#define GAIN 177.827941f
#define GUESS_ROOT(n, t) WIDE(as_float, n)(0x4f581000 - (WIDE(as_int, n)(t) >> 2))
#define NEWTON_STEPS 0
constant real power_series[] = {1.00000008f * GAIN,  0.750000076f * GAIN, 0.656165597f * GAIN,
                                0.601481096f * GAIN, 0.577215623f * GAIN, 0.548546024f * GAIN};
#endif

#ifdef CPU_PATH
/* Two roots and a division would be slower than memory. A quarter of t's bits, negated, gives r
   within 3.2% of t^-0.25; with e = 1 - t r^4, the power is r^3 (1 - e)^-0.75, a short series:
   the binomial one in fp64, after two steps of Newton, and Chebyshev's interpolation in fp32. */
#define DEFINE_RESPONSE(n)                                                                         \
  INLINED REAL(n) JOIN(response, n)(REAL(n) x, REAL(n) t) {                                        \
    REAL(n) root = GUESS_ROOT(n, t), square = root * root, miss = 1 - t * square * square;         \
    UNROLLED for (int step = 0; step < NEWTON_STEPS; step++) {                                     \
      root += root * 0.25f * miss;                                                                 \
      square = root * root;                                                                        \
      miss = 1 - t * square * square;                                                              \
    }                                                                                              \
    POLYNOMIAL(n, series, miss, power_series);                                                     \
    return x * root * square * series;                                                             \
  }
#else
#define DEFINE_RESPONSE(n)                                                                         \
  INLINED REAL(n) JOIN(response, n)(REAL(n) x, REAL(n) t) {                                        \
    const REAL(n) root = rsqrt(t);                                                                 \
    return x * (GAIN * root * root * rsqrt(root));                                                 \
  }
#endif

DEFINE_RESPONSE(1)
DEFINE_RESPONSE(2)
DEFINE_RESPONSE(4)
DEFINE_RESPONSE(8)
DEFINE_RESPONSE(16)
#define RESPONSE(n, x, squares) JOIN(response, n)(x, 2000 + (squares))

#endif
