/* A k x k filter over each image of a stack, with zeros outside the image. A work-item computes one
   pixel: dimensions 0, 1 and 2 are its column, row and image. It takes no -D names of its own. */
#include "common/types.cl"

kernel void conv2d_naive(global const storage *x, global const storage *h, global storage *y,
                         index_t rows, index_t columns, index_t k) {
  const index_t column = get_global_id(0), row = get_global_id(1);
  if (column >= columns || row >= rows)
    return;
  const index_t image = get_global_id(2) * rows * columns;
  real sum = 0;
  for (index_t p = 0; p < k; p++) {
    for (index_t q = 0; q < k; q++) {
      /* A negative index wraps around, so one comparison checks both ends. */
      const index_t i = row + p - k / 2, j = column + q - k / 2;
      if (i < rows && j < columns)
        sum += LOAD(1, x, image + i * columns + j) * LOAD(1, h, p * k + q);
    }
  }
  STORE(1, sum, y, image + row * columns + column);
}
