/* The textbook radix-2 FFT: a bit-reversal permutation, then a launch for each level of
   butterflies, in place on `work`. That is y, or in fp16 an fp32 copy which is rounded at the end.

   naive.c launches it. It takes the -D names of complex.cl and twiddle.cl, with a WIDTH of 1. */
#include "fourier/twiddle.cl"

/* One work-item for each point. Transforms start `hop` points apart in x. */
kernel void fourier_reorder(global const storage *x, global REAL(2) * work, index_t count,
                            index_t hop, uint row_bits, uint column_bits) {
  const index_t at = get_global_id(0), transform = at >> (row_bits + column_bits);
  if (at >= count)
    return;
  const uint row = reverse_bits(at >> column_bits & ((1u << row_bits) - 1), row_bits);
  const uint column = reverse_bits(at & ((1u << column_bits) - 1), column_bits);
  work[at] = LOAD(2, x, 2 * (transform * hop + (row << column_bits) + column));
}

/* Merges pairs of transforms of `span` points, whose points are `inner` apart. One work-item for
   each butterfly. */
kernel void fourier_level(global point *work, global const real *roots, index_t pairs, uint span,
                          uint inner) {
  const index_t pair = get_global_id(0), gap = span * inner, at = 2 * pair - pair % gap;
  if (pair >= pairs)
    return;
  const point factor = twiddle(roots, span, pair % gap / inner, false);
  const butterfly_outputs out = butterfly(work[at], work[at + gap], factor);
  work[at + gap] = out.difference;
  work[at] = out.sum;
}

/* Rounds to half. One work-item for each real. */
kernel void fourier_narrow(global const real *work, global storage *y, index_t count) {
  const index_t at = get_global_id(0);
  if (at < count)
    STORE(1, work[at], y, at);
}
