/* Reads every pixel of an RGBA float image once, and sums its bits as integers, which is exact in
   any order.

   A work-item reads RUN pixels of one row, ACROSS apart. Dimension 1 is the row. With ACROSS 4 and
   RUN 3, work-items a to d of one group, and e to h of the next, read:

       a b c d a b c d a b c d e f g h e f g h e f g h

   src/benchmarks/probes/image_bandwidth.c sets:

   -D name  Meaning                             Values                      Knob
   ACROSS   A group's work-items along a row    A power of two up to 256    across
   RUN      Pixels for each work-item           A power of two up to 4096   run */
#include "common/types.cl"

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

INLINED uint4 pixel_bits(read_only image2d_t x, int column, int row) {
  return as_uint4(read_imagef(x, nearest, (int2)(column, row)));
}

kernel void read_pixels(read_only image2d_t x, global uint *sums, int rows, int columns) {
  const int row = get_global_id(1), start = get_group_id(0) * (ACROSS * RUN);
  const int first = start + get_local_id(0);
  if (row >= rows)
    return;
  uint4 sum = 0;
  if (start + ACROSS * RUN <= columns) {
    _Pragma("unroll 8") for (int at = 0; at < RUN; at++) {
      sum += pixel_bits(x, first + at * ACROSS, row);
    }
  } else {
    for (int column = first; column < columns; column += ACROSS)
      sum += pixel_bits(x, column, row);
  }
  sums[row * get_global_size(0) + get_global_id(0)] = FOLD(4, ADD, sum);
}
