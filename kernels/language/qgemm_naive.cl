/* y = x times the transposed weights, where x is m x k. Work-item (i, j) computes the element in
   column i of row j. qgemm_format.cl describes the weights, and -D BITS. */
#include "language/qgemm_format.cl"

kernel void qgemm_naive(global const storage *x, global const uchar *q, global const half *scales,
                        global storage *y, index_t m, index_t n, index_t k) {
  const index_t column = get_global_id(0), row = get_global_id(1), blocks = k / BLOCK;
  if (column >= n || row >= m)
    return;
  real sum = 0;
  for (index_t block = 0; block < blocks; block++) {
    const real scale = vload_half(column * blocks + block, scales);
    for (uint nth = 0; nth < BLOCK; nth++)
      sum += LOAD(1, x, row * k + block * BLOCK + nth) *
             (scale * integer_at(q, column * blocks + block, nth));
  }
  STORE(1, sum, y, row * n + column);
}
