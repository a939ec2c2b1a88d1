/* c = alpha op(a) op(b) + beta c0, where op(a) is m x k and all matrices are row-major. Work-item
   (x, y) computes the element in column x of row y.

   -D name           Meaning, each 0 or 1
   TRANS_A, TRANS_B  a is stored as k x m, or b as n x k: the parameters trans_a and trans_b
   HAS_C0            c0 is read: the parameter beta is not 0

   src/benchmarks/algebra/gemm_launch.c sets them, and so does cifar10 for its dense layers. */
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
