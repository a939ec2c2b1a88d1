/* Cheap estimates of t^-0.25, for lrn_response.cl, where rsqrt is slow: on CPUs, and in fp64.

   From an estimate r with the residual e = 1 - t r^4, the exact t^-0.75 is r^3 (1 - e)^-0.75. Each
   branch below provides two things:

   DEFINE_ROOT_ESTIMATE(n)  Defines estimate_rootN(t), for vectors of n
   power_series             GAIN (1 - e)^-0.75 as a polynomial in e, long enough for that estimate

   For floats on a GPU it provides neither, since rsqrt is one instruction there. It defines
   normal_rsqrtN(v) instead, for a v that is not subnormal. */
#ifndef LRN_ROOT_CL
#define LRN_ROOT_CL

#include "common/polynomial.cl"

#if defined(PRECISION_FP64)
/* Enough for an estimate of 18 bits. The excess over 0.75 makes up for most of the cubic term. */
constant real power_series[] = {GAIN, 0.75000000007 * GAIN, 0.65625 * GAIN};

#ifdef CPU_PATH
/* A double's bits, read as an integer, are roughly its logarithm. So a constant less a quarter of
   t's bits is within 3.2% of t^-0.25. A Chebyshev fit of (1 - e)^-0.25 refines that. */
constant real root_series[] = {0.99999721, 0.24999558, 0.15771414, 0.1187015};
#define DEFINE_ROOT_ESTIMATE(n)                                                                    \
  INLINED REAL(n) estimate_root##n(REAL(n) t) {                                                    \
    const REAL(n) guess = WIDE(as_double, n)(0x4feb020000000000UL - (WIDE(as_ulong, n)(t) >> 2));  \
    const REAL(n) residual = 1 - t * (guess * guess) * (guess * guess);                            \
    POLYNOMIAL(n, correction, residual, root_series);                                              \
    return guess * correction;                                                                     \
  }
#else
/* A GPU's rsqrt of floats is cheap. With t = m 16^k and m from 1 to 16, t^-0.25 is m^-0.25 2^-k.
   Integer operations on t's upper word make m a float, and put 2^-k into the result's exponent. */
#define DEFINE_ROOT_ESTIMATE(n)                                                                    \
  INLINED REAL(n) estimate_root##n(REAL(n) t) {                                                    \
    const WIDE(uint, n) upper = WIDE(convert_uint, n)(WIDE(as_ulong, n)(t) >> 32) + 0x100000;      \
    const WIDE(float, n) m = WIDE(as_float, n)(((upper & 0x3fffff) << 3) + 0x3f800000);            \
    const WIDE(float, n) inverse_sqrt = rsqrt(m);                                                  \
    const WIDE(uint, n) root_bits = WIDE(as_uint, n)(inverse_sqrt * rsqrt(inverse_sqrt));          \
    const WIDE(uint, n) result_upper = (root_bits >> 3) + 0x48000000 - (upper >> 22 << 20);        \
    return WIDE(as_double, n)(WIDE(convert_ulong, n)(result_upper) << 32);                         \
  }
#endif

#elif defined(CPU_PATH) && defined(__clang__) && defined(__AVX__)
/* AVX's rsqrtps is within 1.5 x 2^-12, so e is within 0.0022. AVX-512's is closer. */
INLINED float4 rsqrtps4(float4 v) {
  return as_float4(__builtin_ia32_rsqrtps(v));
}
INLINED float8 rsqrtps8(float8 v) {
  return __builtin_ia32_rsqrtps256(v);
}
INLINED float rsqrtps1(float v) {
  return rsqrtps4((float4)v).x;
}
INLINED float2 rsqrtps2(float2 v) {
  return rsqrtps4(v.xyxy).lo;
}
INLINED float16 rsqrtps16(float16 v) {
#ifdef HAS_AVX512
  return __builtin_ia32_rsqrt14ps512_mask(v, v, 0xffff);
#else
  return (float16)(rsqrtps8(v.lo), rsqrtps8(v.hi));
#endif
}
#define DEFINE_ROOT_ESTIMATE(n)                                                                    \
  INLINED REAL(n) estimate_root##n(REAL(n) t) {                                                    \
    return rsqrtps##n(t * rsqrtps##n(t));                                                          \
  }
#ifdef PRECISION_FP16
/* The best straight line is within 27 roundoffs of a float, which is enough for a half. */
constant real power_series[] = {1.00000159f * GAIN, 0.75f * GAIN};
#else
constant real power_series[] = {GAIN, 0.75f * GAIN, 0.65625f * GAIN};
#endif

#elif defined(CPU_PATH)
/* A constant less a quarter of t's bits, as in fp64. The series is a Chebyshev interpolation. */
#define DEFINE_ROOT_ESTIMATE(n)                                                                    \
  INLINED REAL(n) estimate_root##n(REAL(n) t) {                                                    \
    return WIDE(as_float, n)(0x4f581000 - (WIDE(as_int, n)(t) >> 2));                              \
  }
constant real power_series[] = {1.00000008f * GAIN,  0.750000076f * GAIN, 0.656165597f * GAIN,
                                0.601481096f * GAIN, 0.577215623f * GAIN, 0.548546024f * GAIN};

#else
/* NVIDIA's own rsqrt spends three more instructions on subnormals. */
INLINED float normal_rsqrt1(float v) {
#ifdef __NV_CL_C_VERSION
  __asm__("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(v));
  return v;
#else
  return rsqrt(v);
#endif
}
INLINED float2 normal_rsqrt2(float2 v) {
  return (float2)(normal_rsqrt1(v.lo), normal_rsqrt1(v.hi));
}
INLINED float4 normal_rsqrt4(float4 v) {
  return (float4)(normal_rsqrt2(v.lo), normal_rsqrt2(v.hi));
}
INLINED float8 normal_rsqrt8(float8 v) {
  return (float8)(normal_rsqrt4(v.lo), normal_rsqrt4(v.hi));
}
INLINED float16 normal_rsqrt16(float16 v) {
  return (float16)(normal_rsqrt8(v.lo), normal_rsqrt8(v.hi));
}
#endif

#endif
