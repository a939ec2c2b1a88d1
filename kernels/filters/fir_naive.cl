/* The full convolution of a signal with a filter, with one work-item for each output. It takes no
   -D names but the precision. */
#include "common/types.cl"

kernel void fir_naive(global const storage *x, global const storage *h, global storage *y,
                      index_t n, index_t taps) {
  const index_t at = get_global_id(0);
  if (at >= n + taps - 1)
    return;
  real sum = 0;
  for (index_t tap = at < n ? 0 : at - n + 1; tap < taps && tap <= at; tap++)
    sum += LOAD(1, h, tap) * LOAD(1, x, at - tap);
  STORE(1, sum, y, at);
}
