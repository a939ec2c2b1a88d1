/* c = alpha op(a) op(b) + beta c0, one work-item an element. */
#include "common/types.cl"

kernel void gemm_naive(global const storage *a, global const storage *b, global const storage *c0,
                       global storage *c, index_t m, index_t n, index_t k, real alpha, real beta) {
  const index_t column = get_global_id(0), row = get_global_id(1);
  if (column >= n || row >= m)
    return;
  real sum = 0;
  for (index_t at = 0; at < k; at++)
    sum += LOAD(1, a, TRANS_A ? at * m + row : row * k + at) *
           LOAD(1, b, TRANS_B ? column * k + at : at * n + column);
  sum *= alpha;
  if (HAS_C0)
    sum += beta * LOAD(1, c0, row * n + column);
  STORE(1, sum, c, row * n + column);
}
