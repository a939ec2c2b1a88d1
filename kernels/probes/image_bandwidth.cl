/* Each work-item sums the bits of RUN pixels of a row, ACROSS apart. As integers, the sums are
   exact in any order. */
#include "common/types.cl"

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

#define ADD_PIXEL(column) sum += as_uint4(read_imagef(x, nearest, (int2)(column, row)))

kernel void read_pixels(read_only image2d_t x, global uint *sums, int rows, int columns) {
  const int row = get_global_id(1), start = get_group_id(0) * (ACROSS * RUN);
  const int first = start + get_local_id(0);
  if (row >= rows)
    return;
  uint4 sum = 0;
  if (start + ACROSS * RUN <= columns) {
    _Pragma("unroll 8") for (int at = 0; at < RUN; at++) ADD_PIXEL(first + at * ACROSS);
  } else {
    for (int column = first; column < columns; column += ACROSS)
      ADD_PIXEL(column);
  }
  sums[row * get_global_size(0) + get_global_id(0)] = FOLD(4, ADD, sum);
}
