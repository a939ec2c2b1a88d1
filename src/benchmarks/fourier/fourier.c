/* The variants, the size rule and the buffers of all three transforms. */
#include "benchmarks/fourier/fourier.h"

#include "benchmarks/fourier/naive.h"
#include "benchmarks/fourier/tuned.h"

#include <math.h>

const cls_variant fourier_variants[] = {
    {"naive", "A launch for each prime factor of the length", fourier_naive},
    {"tuned", "High radices in registers and local memory, in few passes", fourier_tuned},
    {"clfft", "needs the clfft plugin: install libclfft-dev, then configure and build again", NULL},
    {"vkfft", "needs the vkfft plugin: install libvkfft-dev, then configure and build again", NULL},
    {0}};

const char *fourier_broken_rule(const cls_job *job) {
  if (job->size[0] > FOURIER_MOST_POINTS / job->size[1])
    return "a transform may have at most 2^30 points";
  return NULL;
}

/* Outputs are normal, with a standard deviation of bound x sqrt(points / 3). Up to 2^26 points,
   fp16 overflows only past 13 deviations. Longer transforms get smaller inputs, to keep that
   margin. */
static double input_bound(const cls_job *job, double points) {
  return job->precision == CLS_FP16 ? fmin(1, 8192 / sqrt(points)) : 1;
}

void fourier_declare(cls_job *job, const uint64_t x_shape[2], const uint64_t y_shape[2]) {
  fourier_shape shape = fourier_shape_of(job);
  double points = (double)fourier_points(shape), bound = input_bound(job, points);
  cls_declare(job, .name = "x", .role = CLS_INPUT, .shape = {x_shape[0], x_shape[1]},
              .is_complex = true, .low = -bound, .high = bound);
  cls_declare(job, .name = "y", .role = CLS_OUTPUT, .shape = {y_shape[0], y_shape[1]},
              .is_complex = true);
  /* One point needs no arithmetic, and counts as one level so that it still has a rate. */
  double levels = fmax(1, log2(points));
  cls_count_work(job, .operations = 5 * points * levels * (double)shape.count);
}
