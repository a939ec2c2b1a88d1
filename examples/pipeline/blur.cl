/* A box blur in two passes, and the direct sum that checks it. The suite defines RADIUS and real.
 */
#include "edges.cl"

kernel void rows(global const real *image, global real *across, int height, int width) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width)
    return;
  real sum = 0;
  for (int dx = -RADIUS; dx <= RADIUS; dx++)
    sum += pixel(image, y, x + dx, height, width);
  across[y * width + x] = sum;
}

kernel void columns(global const real *across, global real *blurred, int height, int width) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width)
    return;
  real sum = 0;
  for (int dy = -RADIUS; dy <= RADIUS; dy++)
    sum += pixel(across, y + dy, x, height, width);
  blurred[y * width + x] = sum / AREA;
}

kernel void direct(global const real *image, global real *blurred, int height, int width) {
  int x = get_global_id(0), y = get_global_id(1);
  real sum = 0;
  for (int dy = -RADIUS; dy <= RADIUS; dy++)
    for (int dx = -RADIUS; dx <= RADIUS; dx++)
      sum += pixel(image, y + dy, x + dx, height, width);
  blurred[y * width + x] = sum / AREA;
}
