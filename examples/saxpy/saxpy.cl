/* y = a x + y. */

/* The range is rounded up to whole groups, so the last items may have nothing to do. */
kernel void saxpy(global const float *x, global float *y, float a, int len) {
  int i = get_global_id(0);
  if (i < len)
    y[i] = fma(a, x[i], y[i]);
}

kernel void saxpy_plain(global const float *x, global float *y, float a, int len) {
  int i = get_global_id(0);
  y[i] = a * x[i] + y[i];
}
