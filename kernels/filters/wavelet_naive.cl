/* The wavelet transform, with one work-item for each pair: a coarse value and a detail. It takes no
   -D names but the precision. */
#include "filters/wavelet_formula.cl"

kernel void wavelet(global const storage *x, global storage *y, index_t n) {
  const index_t j = get_global_id(0);
  if (j >= n / 2)
    return;
  STORE(1, coarse_at(x, j, n), y, j);
  STORE(1, detail_at(x, j, n), y, n / 2 + j);
}
