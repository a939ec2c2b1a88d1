/* The response x (2 + 0.001 s)^-0.75 of tuned kernels, without pow. */
#ifndef LRN_RESPONSE_CL
#define LRN_RESPONSE_CL

#include "common/polynomial.cl"

#ifdef PRECISION_FP64
#define GUESS_ROOT(n, t) WIDE(as_double, n)(0x4feb020000000000L - (WIDE(as_long, n)(t) >> 2))
#define NEWTON_STEPS 2
constant real power_series[] = {1, 0.75, 0.65625, 0.6015625};
#else
#define GUESS_ROOT(n, t) WIDE(as_float, n)(0x4f581000 - (WIDE(as_int, n)(t) >> 2))
#define NEWTON_STEPS 0
constant real power_series[] = {1.00000008f,  0.750000076f, 0.656165597f,
                                0.601481096f, 0.577215623f, 0.548546024f};
#endif

#ifdef CPU_PATH
/* Two roots and a division would be slower than memory. A quarter of t's bits, negated, gives r
   within 3.2% of t^-0.25; with e = 1 - t r^4, the power is r^3 (1 - e)^-0.75, a short series:
   the binomial one in fp64, after two steps of Newton, and Chebyshev's interpolation in fp32. */
#define INVERSE_POWER(n, t)                                                                        \
  REAL(n) root = GUESS_ROOT(n, t), square = root * root, miss = 1 - t * square * square;           \
  UNROLLED for (int step = 0; step < NEWTON_STEPS; step++) {                                       \
    root += root * 0.25f * miss;                                                                   \
    square = root * root;                                                                          \
    miss = 1 - t * square * square;                                                                \
  }                                                                                                \
  POLYNOMIAL(n, series, miss, power_series);                                                       \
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
