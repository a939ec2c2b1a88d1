/* An NV12 frame to resized RGB, as preprocess_formula.cl defines it. A work-item computes one
   pixel: dimensions 0 and 1 are its column and row. It takes no -D names of its own. */
#include "image/preprocess_formula.cl"

kernel void preprocess_naive(global const uchar *luma, global const uchar *chroma,
                             global storage *y, uint source_rows, uint source_columns, uint rows,
                             uint columns) {
  const index_t column = get_global_id(0), row = get_global_id(1);
  if (column >= columns || row >= rows)
    return;
  const frame image = {luma, chroma, {source_rows, rows}, {source_columns, columns}};
  const float3 colour = output_pixel(image, row, column);
  y += 3 * (row * columns + column);
  STORE(1, colour.x, y, 0);
  STORE(1, colour.y, y, 1);
  STORE(1, colour.z, y, 2);
}
