/* Local response normalisation over `span` rows, one work-item an element. */
#include "common/types.cl"

kernel void lrn_naive(global const storage *x, global storage *y, index_t rows, index_t columns,
                      index_t span) {
  const index_t column = get_global_id(0), row = get_global_id(1);
  if (column >= columns || row >= rows)
    return;
  real squares = 0;
  for (index_t p = 0; p < span; p++) {
    const index_t i = row + p - span / 2; /* negatives wrap, and fail too */
    const real value = i < rows ? LOAD(1, x, i * columns + column) : 0;
    squares += value * value;
  }
  const index_t at = row * columns + column;
  STORE(1, LOAD(1, x, at) * pow(2 + squares / 1000, (real)-0.75f), y, at);
}
