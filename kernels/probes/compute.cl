/* Chains of multiply-adds on registers, in each width.

   Each kind of chain defines its `seed` in memory and its VECTOR in registers, its kernel's last
   PARAMETERS, how to START, one STEP, and how the chains become a `total` and then a `result`. */
#include "probes/probe.cl"

#define CHAINS(n) JOIN(CHAINS_, n)
#define UNROLL(n) JOIN(UNROLL_, n)
#define EACH_CHAIN(n) UNROLLED for (int chain = 0; chain < CHAINS(n); chain++)
#define SEED_CHAINS(n) EACH_CHAIN(n) x[chain] = ((global const VECTOR(n) *)seeds)[chain]

#if defined(SPELLING)
/* Reflections, for floats and for mad24, whose operands must stay small. */
#define seed storage
#define VECTOR(n) WIDE(storage, n)
#ifdef PRECISION_FP16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define WIDEN(n, x) UNPACK(n, *(const PACKED(n) *)&(x))
/* Each coefficient arrives as a pair of halves. Where NVIDIA's compiler sees that the two are the
   same, it picks an instruction that only one of its two pipes takes. */
#define PARAMETERS , uint a, uint b, uint c
#define SPLAT(n, name, pair)                                                                       \
  const PACKED(n) JOIN(name, _bits) = (PACKED(n))(pair);                                           \
  const VECTOR(n) name = *(const VECTOR(n) *)&JOIN(name, _bits)
#else
#define PARAMETERS , real a, real b, real c
#define SPLAT(n, name, value) const VECTOR(n) name = value
#endif
#define START(n)                                                                                   \
  SPLAT(n, factor, a);                                                                             \
  SPLAT(n, there, b);                                                                              \
  SPLAT(n, back, c);                                                                               \
  SEED_CHAINS(n)
#define STEP(n) REFLECT(SPELLING, x, CHAINS(n), factor, step % 2 ? back : there)

#elif defined(MIXED)
/* Sums in fp32 of products of halves: the seeds, times a factor that each step loads. */
#define seed half
#define VECTOR(n) REAL(n)
#define PARAMETERS , global const half *factors
#define START(n)                                                                                   \
  REAL(n) weights[CHAINS(n)];                                                                      \
  EACH_CHAIN(n) weights[chain] = LOAD(n, seeds, chain * n), x[chain] = 0
#define STEP(n)                                                                                    \
  const float factor = LOAD(1, factors + loop * UNROLL(n), step);                                  \
  EACH_CHAIN(n) x[chain] = weights[chain] * factor + x[chain]

#else
/* A ring of integers that wrap: each gains the product of the next two. A step can be undone, so
   nothing is ever forgotten, and it is not linear, so steps cannot be merged. */
#ifdef RING
#define seed JOIN(u, real)
/* Scalar shorts would become signed ints, which must not overflow. */
#define ADD_PRODUCT(n, x, a, b) ((x) + BY_WIDTH(n, 1U * (a), a) * (b))
#else
#include "probes/dot4.cl"
#define seed uint
#define ADD_PRODUCT(n, x, a, b) JOIN(add_dots, n)(x, a, b)
#endif
#define VECTOR(n) WIDE(seed, n)
#define total seed
#define result uint
#define FINISH(sum) ((uint)(sum) + (uint)((sum) >> 16 >> 16))
#define PARAMETERS
#define START(n) SEED_CHAINS(n)
#define NEXT(n, distance) x[(chain + distance) % CHAINS(n)]
#define STEP(n) EACH_CHAIN(n) x[chain] = ADD_PRODUCT(n, x[chain], NEXT(n, 1), NEXT(n, 2))
#endif

#ifndef WIDEN
#define WIDEN(n, x) (x)
#endif
#ifndef FINISH
#define total real
#define result real
#define FINISH(sum) (sum)
#endif

#define RUN_CHAINS(n)                                                                              \
  {                                                                                                \
    seeds += (uint)get_global_id(0) % PERIOD * ROW;                                                \
    VECTOR(n) x[CHAINS(n)];                                                                        \
    START(n);                                                                                      \
    ROLLED for (uint loop = 0; loop < loops; loop++) {                                             \
      UNROLLED for (uint step = 0; step < UNROLL(n); step++) {                                     \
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

#define KERNEL(name)                                                                               \
  kernel void name(global const seed *seeds, global result *sums, uint width, uint loops PARAMETERS)

/* A CPU's compiler spends long on each kernel. A GPU would give every width the registers of the
   widest. */
#ifdef ONE_KERNEL
#define WIDTH_CASE(n)                                                                              \
  case n:                                                                                          \
    RUN_CHAINS(n) break;
KERNEL(chains) {
  switch (width) { EACH_WIDTH(WIDTH_CASE) }
}
#else
#define DEFINE_CHAINS(n) KERNEL(JOIN(chains_, n)) RUN_CHAINS(n)
EACH_WIDTH(DEFINE_CHAINS)
#endif
