/* A convolution layer, with one work-item for each element of y, in the order of memory.

   -D name    Meaning                                Values  From
   DEPTHWISE  Filter f sees only channel f of x      0, 1    parameter depthwise */
#include "common/types.cl"

kernel void conv_layer_naive(global const storage *x, global const storage *w,
                             global const storage *bias, global storage *y, index_t count,
                             index_t rows, index_t columns, index_t channels, index_t filters,
                             index_t side, index_t stride) {
  const index_t at = get_global_id(0), filter = at % filters, pixel = at / filters;
  if (at >= count)
    return;
  const index_t out_rows = (rows + stride - 1) / stride;
  const index_t out_columns = (columns + stride - 1) / stride;
  const index_t image = pixel / out_columns / out_rows;
  real sum = LOAD(1, bias, filter);
  for (index_t tap = 0; tap < side * side; tap++) {
    /* A coordinate before the first wraps around, to one past the last. */
    const index_t row = pixel / out_columns % out_rows * stride + tap / side - side / 2;
    const index_t column = pixel % out_columns * stride + tap % side - side / 2;
    if (row >= rows || column >= columns)
      continue;
    const index_t from = ((image * rows + row) * columns + column) * channels;
#if DEPTHWISE
    sum += LOAD(1, x, from + filter) * LOAD(1, w, tap * channels + filter);
#else
    for (index_t channel = 0; channel < channels; channel++)
      sum += LOAD(1, x, from + channel) *
             LOAD(1, w, (filter * side * side + tap) * channels + channel);
#endif
  }
  STORE(1, max(sum, (real)0), y, at);
}
