/* The response x (2 + 0.001 s)^-0.75 of tuned kernels, without pow. It is taken as
   GAIN x t^-0.75 with t = 2000 + s, so that a square and its constant are one multiply-add. */
#ifndef LRN_RESPONSE_CL
#define LRN_RESPONSE_CL

#ifdef PRECISION_FP64
#define GAIN 177.82794100389228
#else
#define GAIN 177.827941f
#endif

#include "image/lrn_root.cl"

#ifdef ROUGH_ROOT
#define DEFINE_RESPONSE(n)                                                                         \
  INLINED REAL(n) JOIN(response, n)(REAL(n) x, REAL(n) t) {                                        \
    ROUGH_ROOT(n, t);                                                                              \
    const REAL(n) square = root * root, miss = 1 - t * square * square;                            \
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
