/* Chains of multiply-adds on registers, with a kernel for each width.

   Each kind of chain defines its `element` and its `result`, its kernel's last PARAMETERS, how to
   START from the seeds, one STEP, and how to widen a vector for the sum. */
#include "probes/probe.cl"

#define CHAINS(n) JOIN(CHAINS_, n)
#define EACH_CHAIN(n) UNROLLED for (int chain = 0; chain < CHAINS(n); chain++)
#define VECTOR(n) WIDE(element, n)
#define SEED(n, type) ((global const WIDE(type, n) *)seeds)[chain]

#if defined(SPELLING)
/* Reflections, for floats and for mad24, whose operands must stay small. */
#ifdef PRECISION_FP16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define element half
#define WIDEN(n, x) WIDE(vload_half, n)(0, (const half *)&(x))
#else
#define element real
#endif
#define PARAMETERS , real a, real b, real c
#define STEP(n)                                                                                    \
  REFLECT(SPELLING, x, CHAINS(n), (VECTOR(n))((element)a), (VECTOR(n))((element)(step % 2 ? c : b)))

#elif defined(MIXED)
/* Sums in fp32 of products of halves: the seeds, times a factor that each step loads. */
#define element float
#define seed half
#define PARAMETERS , global const half *factors
#define START(n)                                                                                   \
  REAL(n) weights[CHAINS(n)];                                                                      \
  EACH_CHAIN(n) weights[chain] = LOAD(n, seeds, chain * n), x[chain] = 0
#define STEP(n)                                                                                    \
  const float factor = vload_half(loop * UNROLL + step, factors);                                  \
  EACH_CHAIN(n) x[chain] = weights[chain] * factor + x[chain]

#else
/* A ring of integers that wrap: each gains the product of the next two. A step can be undone, so
   nothing is ever forgotten, and it is not linear, so steps cannot be merged. */
#ifdef RING
#define element JOIN(u, real)
#define PRODUCT(n, a, b) BY_WIDTH(n, 1U * (a) * (b), (a) * (b)) /* shorts would become signed */
#define ADD_PRODUCT(n, x, a, b) ((x) + PRODUCT(n, a, b))
#else
#include "probes/dot4.cl"
#define element uint
#define ADD_PRODUCT(n, x, a, b) JOIN(add_dots, n)(x, a, b)
#endif
#define total element
#define result uint
#define FINISH(sum) ((uint)(sum) + (uint)((sum) >> 16 >> 16))
#define PARAMETERS
#define STEP(n)                                                                                    \
  EACH_CHAIN(n)                                                                                    \
  x[chain] = ADD_PRODUCT(n, x[chain], x[(chain + 1) % CHAINS(n)], x[(chain + 2) % CHAINS(n)])
#endif

#ifndef START
#define seed element
#define START(n) EACH_CHAIN(n) x[chain] = SEED(n, element)
#endif
#ifndef WIDEN
#define WIDEN(n, x) (x)
#endif
#ifndef FINISH
#define total real
#define result real
#define FINISH(sum) (sum)
#endif

#define DEFINE_CHAINS(n)                                                                           \
  kernel void JOIN(chains_, n)(global const seed *seeds, global result *sums,                      \
                               uint loops PARAMETERS) {                                            \
    seeds += (uint)get_global_id(0) % PERIOD * ROW;                                                \
    VECTOR(n) x[CHAINS(n)];                                                                        \
    START(n);                                                                                      \
    ROLLED for (uint loop = 0; loop < loops; loop++) {                                             \
      UNROLLED for (uint step = 0; step < UNROLL; step++) {                                        \
        STEP(n);                                                                                   \
      }                                                                                            \
    }                                                                                              \
    WIDE(total, n) lanes = 0;                                                                      \
    EACH_CHAIN(n) {                                                                                \
      const VECTOR(n) last = x[chain];                                                             \
      lanes += WIDEN(n, last);                                                                     \
    }                                                                                              \
    const total sum = FOLD(n, ADD, lanes);                                                         \
    sums[get_global_id(0)] = FINISH(sum);                                                          \
  }

EACH_WIDTH(DEFINE_CHAINS)
