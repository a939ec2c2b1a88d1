/* EXPONENTIAL(n, x) is e^x for n lanes, none above zero. */
#ifndef EXPONENTIAL_CL
#define EXPONENTIAL_CL

#include "common/types.cl"

#ifdef PRECISION_FP64
#define LOG2_E M_LOG2E
#define LN_2 M_LN2
#define EXPONENT_BIAS 1023
#define TAYLOR_TERMS 12
#define POWER_OF_TWO(n, biased) WIDE(as_double, n)(WIDE(convert_long, n)(biased) << 52)
#else
#define LOG2_E M_LOG2E_F
#define LN_2 M_LN2_F
#define EXPONENT_BIAS 127
#define TAYLOR_TERMS 6
#define POWER_OF_TWO(n, biased) WIDE(as_float, n)((biased) << 23)
#endif

#ifdef CPU_PATH
/* A CPU's exp handles every special case, and is slower than memory. This takes 2^t as a whole
   power, which is zero at the lowest exponent, times a series in the rest, which is within 1/2. */
#define DEFINE_EXPONENTIAL(n)                                                                      \
  INLINED REAL(n) JOIN(exponential, n)(REAL(n) x) {                                                \
    const REAL(n) t = max(x * LOG2_E, (real)-EXPONENT_BIAS);                                       \
    const WIDE(int, n) whole = WIDE(convert_int, n)(t - 0.5f);                                     \
    const REAL(n) rest = t - JOIN(convert_, REAL(n))(whole);                                       \
    real factors[TAYLOR_TERMS + 1] = {1};                                                          \
    UNROLLED for (int k = 1; k <= TAYLOR_TERMS; k++) factors[k] = factors[k - 1] * LN_2 / k;       \
    REAL(n) series = factors[TAYLOR_TERMS];                                                        \
    UNROLLED for (int k = TAYLOR_TERMS - 1; k >= 0; k--) series = series * rest + factors[k];      \
    return series * POWER_OF_TWO(n, whole + EXPONENT_BIAS);                                        \
  }
DEFINE_EXPONENTIAL(1)
DEFINE_EXPONENTIAL(2)
DEFINE_EXPONENTIAL(4)
DEFINE_EXPONENTIAL(8)
DEFINE_EXPONENTIAL(16)
#define EXPONENTIAL(n, x) JOIN(exponential, n)(x)
#else
#define EXPONENTIAL(n, x) exp2((x)*LOG2_E)
#endif

#endif
