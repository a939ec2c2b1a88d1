/* The maximum of each whole window x window tile. A work-item computes one: dimensions 0 and 1 are
   its column and row in y. It takes no -D names of its own. */
#include "common/types.cl"

kernel void maxpool_naive(global const storage *x, global storage *y, index_t rows, index_t columns,
                          index_t window) {
  const index_t column = get_global_id(0), row = get_global_id(1);
  if (column >= columns / window || row >= rows / window)
    return;
  const index_t corner = (row * columns + column) * window;
  real best = LOAD(1, x, corner);
  for (index_t p = 0; p < window; p++)
    for (index_t q = 0; q < window; q++)
      best = max(best, LOAD(1, x, corner + p * columns + q));
  STORE(1, best, y, row * (columns / window) + column);
}
