/* What the compute probe's three programs share: compute_reflection.cl, compute_ring.cl and
   compute_mixed.cl.

   A work-item keeps CHAINS_n vectors of n lanes in registers. Each is a chain of dependent
   multiply-adds, and there are enough chains to hide an instruction's latency. It reads their first
   values from row (global id % PERIOD) of `seeds`, takes loops x UNROLL_n steps, and writes the sum
   of all lanes to its element of `sums`.

       seeds row:  | chain 0 | chain 1 | chain 2 | ...      n lanes each
                        |         |         |
                      steps     steps     steps
                        +---------+---------+--> sums[global id]

   src/benchmarks/probes/compute_chains.c sets these, with n = 1, 2, 4, 8 and 16:

   -D name     Meaning                             Values                     Knob
   CHAINS_n    Chains at width n                   3 to 32                    chains
   UNROLL_n    Steps in the loop's body            A power of two up to 32    unroll
   PERIOD      Rows of `seeds`                     7
   ROW         Elements in a row of `seeds`        At least n x CHAINS_n
   ONE_KERNEL  One kernel has all the widths       Defined on CPUs

   Each program defines the functions run_chains_n, and the macro DEFINE_KERNEL(name, n) for a
   kernel that calls the one for width n, or for its `width` argument if n is 0. */
#ifndef COMPUTE_CHAINS_CL
#define COMPUTE_CHAINS_CL

#include "probes/probe.cl"

/* Where a work-item's row of `seeds` starts. */
INLINED uint seed_offset(uint item) {
  return item % PERIOD * ROW;
}

/* Calls run_chains_n for n = `width`. `arguments` is the list in its parentheses. */
#define RUN_CHAINS(width, arguments)                                                               \
  switch (width) {                                                                                 \
  case 1:                                                                                          \
    run_chains_1 arguments;                                                                        \
    break;                                                                                         \
  case 2:                                                                                          \
    run_chains_2 arguments;                                                                        \
    break;                                                                                         \
  case 4:                                                                                          \
    run_chains_4 arguments;                                                                        \
    break;                                                                                         \
  case 8:                                                                                          \
    run_chains_8 arguments;                                                                        \
    break;                                                                                         \
  case 16:                                                                                         \
    run_chains_16 arguments;                                                                       \
    break;                                                                                         \
  }

/* A CPU's compiler is slow for each kernel, so it gets only one. A GPU gets one for each width,
   since a shared kernel would give every width the register count of the widest. */
#ifdef ONE_KERNEL
#define EACH_KERNEL(DEFINE) DEFINE(chains, 0)
#else
#define EACH_KERNEL(DEFINE)                                                                        \
  DEFINE(chains_1, 1)                                                                              \
  DEFINE(chains_2, 2) DEFINE(chains_4, 4) DEFINE(chains_8, 8) DEFINE(chains_16, 16)
#endif

#endif
