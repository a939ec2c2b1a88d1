/* What the kernels of blur.cl share. */
#define AREA ((2 * RADIUS + 1) * (2 * RADIUS + 1))

/* Past an edge, the nearest pixel repeats. */
real pixel(global const real *image, int y, int x, int height, int width) {
  return image[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
}
