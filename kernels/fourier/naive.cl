/* The textbook transform: reorder the points, then a launch for each level of butterflies. */
#include "fourier/core.cl"

kernel void fourier_reorder(global const storage *x, global REAL(2) * work, index_t count,
                            index_t hop, uint row_bits, uint column_bits) {
  const index_t at = get_global_id(0), transform = at >> (row_bits + column_bits);
  if (at >= count)
    return;
  const uint row = reverse(at >> column_bits & ((1u << row_bits) - 1), row_bits);
  const uint column = reverse(at & ((1u << column_bits) - 1), column_bits);
  work[at] = LOAD(2, x, 2 * (transform * hop + (row << column_bits) + column));
}

/* Joins pairs of transforms of `span` points, whose points are `inner` apart. */
kernel void fourier_level(global point *work, global const real *roots, index_t pairs, uint span,
                          uint inner) {
  const index_t pair = get_global_id(0), gap = span * inner, at = 2 * pair - pair % gap;
  if (pair >= pairs)
    return;
  const point factor = root(roots, span, pair % gap / inner, false);
  BUTTERFLY(work[at], work[at + gap], factor);
}

kernel void fourier_narrow(global const real *work, global storage *y, index_t count) {
  const index_t at = get_global_id(0);
  if (at < count)
    STORE(1, work[at], y, at);
}
