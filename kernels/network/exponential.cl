/* EXPONENTIAL(n, x) is e^x for n lanes, none above zero. EXPONENTIAL_MAD(n, x, factor, addend) is
   factor e^x + addend, at no more cost in a loop that keeps its factor. */
#ifndef EXPONENTIAL_CL
#define EXPONENTIAL_CL

#include "common/types.cl"

/* Adding ROUNDER rounds to a whole number, and leaves that in the lowest bits as a biased exponent.
   At LOWEST_POWER those bits are zero. The series is Chebyshev's interpolation of 2^x within 1/2 of
   zero, good to 4 roundoffs. */
#ifdef PRECISION_FP64
#define LOG2_E M_LOG2E
#define ROUNDER (0x1.8p52 + 1023)
#define LOWEST_POWER -709.0
#define AS_BITS(n) WIDE(as_ulong, n)
#define AS_REAL(n) WIDE(as_double, n)
#define FRACTION_BITS 52
constant real exp2_series[] = {1.0,
                               0.69314718055995,
                               0.24022650695910097,
                               0.05550410866444772,
                               0.009618129107606888,
                               0.0013333558230164974,
                               0.0001540353044173605,
                               1.5252657260200837e-05,
                               1.321544258792169e-06,
                               1.0208690299958306e-07,
                               7.072585949269223e-09};
#else
#define LOG2_E M_LOG2E_F
#define ROUNDER (0x1.8p23f + 127)
#define LOWEST_POWER -88.0f
#define AS_BITS(n) WIDE(as_uint, n)
#define AS_REAL(n) WIDE(as_float, n)
#define FRACTION_BITS 23
constant real exp2_series[] = {1.00000008f,   0.693147188f,   0.240221075f,
                               0.0555035711f, 0.00967603192f, 0.00133908634f};
#endif
#define DEGREE (sizeof exp2_series / sizeof(real) - 1)

/* A GPU's max of doubles takes eight instructions, most of them for NaNs. */
#if defined(PRECISION_FP64) && !defined(CPU_PATH)
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#else
#define LARGER(a, b) max(a, b)
#endif

/* The built-in function handles every special case, and is slower than memory, unless a GPU has it
   in hardware. Relaxed arithmetic would cancel the rounding. */
#if (defined(CPU_PATH) || defined(PRECISION_FP64)) && !defined(__FAST_RELAXED_MATH__)
#define DEFINE_EXPONENTIAL(n)                                                                      \
  INLINED REAL(n) JOIN(exponential, n)(REAL(n) x, real factor, REAL(n) addend) {                   \
    x = LARGER(x, (REAL(n))LOWEST_POWER);                                                          \
    const REAL(n) rounded = x * LOG2_E + ROUNDER, rest = x * LOG2_E + (ROUNDER - rounded);         \
    REAL(n) series = factor * exp2_series[DEGREE];                                                 \
    UNROLLED for (int k = DEGREE - 1; k >= 0; k--) {                                               \
      const real term = factor * exp2_series[k];                                                   \
      series = series * rest + term;                                                               \
    }                                                                                              \
    return series * AS_REAL(n)(AS_BITS(n)(rounded) << FRACTION_BITS) + addend;                     \
  }
DEFINE_EXPONENTIAL(1)
DEFINE_EXPONENTIAL(2)
DEFINE_EXPONENTIAL(4)
DEFINE_EXPONENTIAL(8)
DEFINE_EXPONENTIAL(16)
#define EXPONENTIAL_MAD(n, x, factor, addend) JOIN(exponential, n)(x, factor, addend)
#else
#define EXPONENTIAL_MAD(n, x, factor, addend) (exp2((x)*LOG2_E) * (factor) + (addend))
#endif

/* The one number that a compiler need not add. */
#define NOTHING ((real)-0.0f)
#define EXPONENTIAL(n, x) EXPONENTIAL_MAD(n, x, 1, NOTHING)

#endif
