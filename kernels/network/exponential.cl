/* EXPONENTIAL(n, x) is e^x for n lanes, none above zero. */
#ifndef EXPONENTIAL_CL
#define EXPONENTIAL_CL

#include "common/polynomial.cl"

/* Adding ROUNDER rounds to a whole number, and leaves that in the lowest bits as a biased exponent.
   At LOWEST_POWER those bits are zero. The series is 2^x within 1/2 of zero: Taylor's in fp64, and
   Chebyshev's interpolation in fp32. */
#ifdef PRECISION_FP64
#define LOG2_E M_LOG2E
#define ROUNDER (0x1.8p52 + 1023)
#define LOWEST_POWER -709.0
#define POWER_OF_TWO(n, rounded) WIDE(as_double, n)(WIDE(as_ulong, n)(rounded) << 52)
constant real exp2_series[] = {1.0,
                               0.6931471805599453,
                               0.2402265069591007,
                               0.055504108664821576,
                               0.009618129107628477,
                               0.0013333558146428441,
                               0.00015403530393381606,
                               1.5252733804059838e-05,
                               1.3215486790144305e-06,
                               1.0178086009239696e-07,
                               7.054911620801121e-09,
                               4.44553827187081e-10,
                               2.5678435993488196e-11,
                               1.3691488853904124e-12};
#else
#define LOG2_E M_LOG2E_F
#define ROUNDER (0x1.8p23f + 127)
#define LOWEST_POWER -88.0f
#define POWER_OF_TWO(n, rounded) WIDE(as_float, n)(WIDE(as_uint, n)(rounded) << 23)
constant real exp2_series[] = {1.00000008f,   0.693147188f,   0.240221075f,
                               0.0555035711f, 0.00967603192f, 0.00133908634f};
#endif

/* A CPU's exp handles every special case, and is slower than memory. Relaxed arithmetic would
   cancel the rounding. */
#if defined(CPU_PATH) && !defined(__FAST_RELAXED_MATH__)
#define DEFINE_EXPONENTIAL(n)                                                                      \
  INLINED REAL(n) JOIN(exponential, n)(REAL(n) x) {                                                \
    x = max(x, LOWEST_POWER);                                                                      \
    const REAL(n) rounded = x * LOG2_E + ROUNDER, rest = x * LOG2_E + (ROUNDER - rounded);         \
    POLYNOMIAL(n, series, rest, exp2_series);                                                      \
    return series * POWER_OF_TWO(n, rounded);                                                      \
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
