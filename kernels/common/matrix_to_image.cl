/* Copies a matrix into an image, with a work-item for each pixel. A pixel takes four neighbouring
   elements of a row, and zeros past the row's end. It takes no -D names.

   The steps are the elements from one row to the next and from one column to the next, so the
   source may be stored transposed. */
#include "common/lanes.cl"

kernel void matrix_to_image(global const storage *source, write_only image2d_t image, index_t rows,
                            index_t columns, index_t row_step, index_t column_step) {
  const index_t first = get_global_id(0) * 4, row = get_global_id(1);
  if (first >= columns || row >= rows)
    return;
  real lanes[4];
  UNROLLED for (uint lane = 0; lane < 4; lane++) {
    const index_t column = first + lane;
    lanes[lane] = column < columns ? LOAD(1, source, row * row_step + column * column_step) : 0;
  }
  write_imagef(image, (int2)(first / 4, row), GATHER(4, lanes, 0, 1));
}
