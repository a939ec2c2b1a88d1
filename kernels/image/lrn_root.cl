/* Where exact roots are dear, ROUGH_ROOT(n, t) declares `root`, some r near t^-0.25. With
   e = 1 - t r^4, t^-0.75 is r^3 (1 - e)^-0.75, and `power_series` is GAIN times that last factor.
 */
#ifndef LRN_ROOT_CL
#define LRN_ROOT_CL

#include "common/polynomial.cl"

#if defined(PRECISION_FP64)
/* Enough for a root of 18 bits. The excess over 0.75 stands in for most of the next term. */
constant real power_series[] = {GAIN, 0.75000000007 * GAIN, 0.65625 * GAIN};

#ifdef CPU_PATH
/* A quarter of t's bits, negated, is within 3.2%. Chebyshev's (1 - e)^-0.25 improves on that. */
constant real root_series[] = {0.99999721, 0.24999558, 0.15771414, 0.1187015};
#define ROUGH_ROOT(n, t)                                                                           \
  const REAL(n) guess = WIDE(as_double, n)(0x4feb020000000000UL - (WIDE(as_ulong, n)(t) >> 2));    \
  const REAL(n) guess_miss = 1 - t * (guess * guess) * (guess * guess);                            \
  POLYNOMIAL(n, correction, guess_miss, root_series);                                              \
  const REAL(n) root = guess * correction
#else
/* A GPU's roots of floats are cheap. A double's upper word becomes a float from 1 to 16 by dropping
   whole powers of 16, each of which then halves the root. */
#define ROUGH_ROOT(n, t)                                                                           \
  const WIDE(uint, n) upper = WIDE(convert_uint, n)(WIDE(as_ulong, n)(t) >> 32) + 0x100000;        \
  const WIDE(float, n) half_way =                                                                  \
      rsqrt(WIDE(as_float, n)(((upper & 0x3fffff) << 3) + 0x3f800000));                            \
  const WIDE(uint, n) bits = WIDE(as_uint, n)(half_way * rsqrt(half_way));                         \
  const WIDE(uint, n) widened = (bits >> 3) + 0x48000000 - (upper >> 22 << 20);                    \
  const REAL(n) root = WIDE(as_double, n)(WIDE(convert_ulong, n)(widened) << 32)
#endif

#elif defined(CPU_PATH) && defined(__clang__) && defined(__AVX__) && !defined(__AVX512F__)
/* AVX estimates a reciprocal root within 1.5 x 2^-12, so e is within 0.0022. An answer in halves
   can do with the best straight line, which is within 27 roundoffs. */
#define ESTIMATE_1(v) ESTIMATE_4((float4)(v)).x
#define ESTIMATE_2(v) ESTIMATE_4((v).xyxy).lo
#define ESTIMATE_4(v) as_float4(__builtin_ia32_rsqrtps(v))
#define ESTIMATE_8 __builtin_ia32_rsqrtps256
#define ESTIMATE_16(v) ((float16)(ESTIMATE_8((v).lo), ESTIMATE_8((v).hi)))
#define ROUGH_ROOT(n, t)                                                                           \
  const REAL(n) half_way = t * JOIN(ESTIMATE_, n)(t), root = JOIN(ESTIMATE_, n)(half_way)
#ifdef PRECISION_FP16
constant real power_series[] = {1.00000159f * GAIN, 0.75f * GAIN};
#else
constant real power_series[] = {GAIN, 0.75f * GAIN, 0.65625f * GAIN};
#endif

#elif defined(CPU_PATH)
/* A quarter of t's bits again, and Chebyshev's interpolation. */
#define ROUGH_ROOT(n, t)                                                                           \
  const REAL(n) root = WIDE(as_float, n)(0x4f581000 - (WIDE(as_int, n)(t) >> 2))
constant real power_series[] = {1.00000008f * GAIN,  0.750000076f * GAIN, 0.656165597f * GAIN,
                                0.601481096f * GAIN, 0.577215623f * GAIN, 0.548546024f * GAIN};
#endif

#endif
