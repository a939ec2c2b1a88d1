typedef struct {
  float gain;
  float2 limits;
} options;

/* Scales each sample, and keeps it within limits. */
kernel void levels(global const float *x, global float *y, options wanted) {
  size_t i = get_global_id(0);
  y[i] = fmin(fmax(wanted.gain * x[i], wanted.limits.x), wanted.limits.y);
}
