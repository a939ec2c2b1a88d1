/* The compute probe in mixed precision: products of halves, summed in fp32. The seeds are the
   weights. Each step loads one half of `factors`, and adds weight x factor to every chain.

   compute_chains.cl has the -D names, and the layout. The precision is fp16. */
#include "probes/compute_chains.cl"

#define DEFINE_CHAINS(n)                                                                           \
  INLINED void run_chains_##n(global const half *seeds, global float *sums, uint loops,            \
                              global const half *factors) {                                        \
    seeds += seed_offset(get_global_id(0));                                                        \
    REAL(n) x[CHAINS_##n], weights[CHAINS_##n];                                                    \
    UNROLLED for (int chain = 0; chain < CHAINS_##n; chain++) {                                    \
      weights[chain] = LOAD(n, seeds, chain * n);                                                  \
      x[chain] = 0;                                                                                \
    }                                                                                              \
    ROLLED for (uint loop = 0; loop < loops; loop++) {                                             \
      UNROLLED for (uint step = 0; step < UNROLL_##n; step++) {                                    \
        const float factor = LOAD(1, factors + loop * UNROLL_##n, step);                           \
        UNROLLED for (int chain = 0; chain < CHAINS_##n; chain++) {                                \
          x[chain] = weights[chain] * factor + x[chain];                                           \
        }                                                                                          \
      }                                                                                            \
    }                                                                                              \
    REAL(n) lanes = 0;                                                                             \
    UNROLLED for (int chain = 0; chain < CHAINS_##n; chain++) {                                    \
      lanes += x[chain];                                                                           \
    }                                                                                              \
    sums[get_global_id(0)] = FOLD(n, ADD, lanes);                                                  \
  }
EACH_WIDTH(DEFINE_CHAINS)

#define DEFINE_KERNEL(name, n)                                                                     \
  kernel void name(global const half *seeds, global float *sums, uint width, uint loops,           \
                   global const half *factors) {                                                   \
    RUN_CHAINS(n ? n : width, (seeds, sums, loops, factors))                                       \
  }
EACH_KERNEL(DEFINE_KERNEL)
