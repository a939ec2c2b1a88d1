/* Local response normalisation: y = x (2 + 0.001 s)^-0.75, where s sums the squares of `span` rows.
   A work-item computes one element: dimensions 0 and 1 are its column and row. It takes no -D names
   of its own. */
#include "common/types.cl"

kernel void lrn_naive(global const storage *x, global storage *y, index_t rows, index_t columns,
                      index_t span) {
  const index_t column = get_global_id(0), row = get_global_id(1);
  if (column >= columns || row >= rows)
    return;
  real squares = 0;
  for (index_t p = 0; p < span; p++) {
    /* A negative index wraps around, so one comparison checks both ends. */
    const index_t i = row + p - span / 2;
    const real value = i < rows ? LOAD(1, x, i * columns + column) : 0;
    squares += value * value;
  }
  const index_t at = row * columns + column;
  STORE(1, LOAD(1, x, at) * pow(2 + squares / 1000, (real)-0.75f), y, at);
}
