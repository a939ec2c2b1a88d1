/* A feature test that is built and never run. It compiles only where the instructions of
   gemm_mma.cl exist, and where a kernel may have -D LOCAL_BYTES of local memory. */
#include "algebra/gemm_mma.cl"

#ifndef LOCAL_BYTES
#define LOCAL_BYTES 1024
#endif

kernel void gemm_mma_trial(global const storage *a, global real *c) {
  local fragment held[LOCAL_BYTES / sizeof(fragment)];
  real sums[4] = {0};
  start_copy(16, (uint)(size_t)held, a, true);
  commit_copies();
  AWAIT_COPIES(0);
  const fragment both = held[get_local_id(0)];
  mma(sums, both, both.lo);
  *c = sums[0];
}
