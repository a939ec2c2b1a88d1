/* e^x for vectors of n, where x <= 0. softmax and cifar10 share it.

   EXPONENTIAL(n, x)                      e^x
   EXPONENTIAL_MAD(n, x, factor, addend)  factor e^x + addend. It costs no more, in a loop whose
                                          scalar `factor` is constant

   -D name      Meaning                                  Values          Knob
   CPU_PATH     Uses the polynomial below for floats     Defined or not  path
   TOWARD_ZERO  The device rounds floats toward zero     Defined or not  */
#ifndef EXPONENTIAL_CL
#define EXPONENTIAL_CL

#include "common/types.cl"

/* e^x is 2^k 2^r, where k is x log2(e) rounded to an integer, and r is the rest.

   Adding ROUNDER does that rounding, and leaves k plus the exponent's bias in the lowest bits, so
   that a shift makes 2^k. At LOWEST_POWER those bits are zero, and so is the result. exp2_series is
   a Chebyshev interpolation of 2^r for r from -1/2 to 1/2, good to 4 roundoffs. */
#ifdef PRECISION_FP64
#define LOG2_E M_LOG2E
#define ROUNDER (0x1.8p52 + 1023)
#define LOWEST_POWER -709.0
#define as_bits as_ulong
#define as_real as_double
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
#define as_bits as_uint
#define as_real as_float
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

/* The built-in exp2 handles every special case, and cannot keep up with memory, except for floats
   on a GPU, which has an instruction for it. It is also used under -cl-fast-relaxed-math, where
   the compiler would cancel adding and subtracting ROUNDER, and where adding it would not round to
   the nearest integer. */
#if ((defined(CPU_PATH) && !defined(TOWARD_ZERO)) || defined(PRECISION_FP64)) &&                   \
    !defined(__FAST_RELAXED_MATH__)
#define DEFINE_EXPONENTIAL(n)                                                                      \
  INLINED REAL(n) exponential##n(REAL(n) x, real factor, REAL(n) addend) {                         \
    x = LARGER(x, (REAL(n))LOWEST_POWER);                                                          \
    const REAL(n) rounded = x * LOG2_E + ROUNDER, rest = x * LOG2_E + (ROUNDER - rounded);         \
    REAL(n) series = factor * exp2_series[DEGREE];                                                 \
    UNROLLED for (int k = DEGREE - 1; k >= 0; k--) {                                               \
      const real term = factor * exp2_series[k];                                                   \
      series = series * rest + term;                                                               \
    }                                                                                              \
    return series * WIDE(as_real, n)(WIDE(as_bits, n)(rounded) << FRACTION_BITS) + addend;         \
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

/* x + -0 is x for every x, so the compiler drops the addition. With +0 it could not. */
#define NEGATIVE_ZERO ((real)-0.0f)
#define EXPONENTIAL(n, x) EXPONENTIAL_MAD(n, x, 1, NEGATIVE_ZERO)

#endif
