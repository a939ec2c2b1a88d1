/* RESPONSE(n, x, s) is local response normalisation, x (2 + 0.001 s)^-0.75, for vectors of n and
   without pow. The tuned lrn and cifar10 share it.

   It is computed as GAIN x t^-0.75 with t = 2000 + s, so that squaring an element and adding the
   constant is one multiply-add.

   -D name   Meaning                                   Values          Knob
   CPU_PATH  Picks a CPU's estimate in lrn_root.cl     Defined or not  path */
#ifndef LRN_RESPONSE_CL
#define LRN_RESPONSE_CL

/* 1000^0.75 */
#ifdef PRECISION_FP64
#define GAIN 177.82794100389228
#else
#define GAIN 177.827941f
#endif

#include "image/lrn_root.cl"

/* OpenCL C has no templates, so a macro defines the function for each width. */
#ifdef DEFINE_ROOT_ESTIMATE
#define DEFINE_RESPONSE(n)                                                                         \
  DEFINE_ROOT_ESTIMATE(n)                                                                          \
  INLINED REAL(n) response##n(REAL(n) x, REAL(n) t) {                                              \
    const REAL(n) root = estimate_root##n(t);                                                      \
    const REAL(n) square = root * root, residual = 1 - t * square * square;                        \
    POLYNOMIAL(n, correction, residual, power_series);                                             \
    return x * root * square * correction;                                                         \
  }
#else
#define DEFINE_RESPONSE(n)                                                                         \
  INLINED REAL(n) response##n(REAL(n) x, REAL(n) t) {                                              \
    const REAL(n) root = JOIN(normal_rsqrt, n)(t);                                                 \
    return x * (GAIN * root * root * JOIN(normal_rsqrt, n)(root));                                 \
  }
#endif

DEFINE_RESPONSE(1)
DEFINE_RESPONSE(2)
DEFINE_RESPONSE(4)
DEFINE_RESPONSE(8)
DEFINE_RESPONSE(16)
#define RESPONSE(n, x, squares) JOIN(response, n)(x, 2000 + (squares))

#endif
