/* Bluestein's algorithm on the host, for lengths that are not smooth. bluestein.c explains it. */
#include "benchmarks/fourier/host_dft.h"

host_points chirp_filter(cls_job *job, size_t length, const host_fft *padded) {
  host_points filter = host_points_make(job, padded->length);
  for (size_t at = 0; at < length; at++) {
    complex_number value = complex_conjugate(chirp_point(at, length));
    host_set(filter, at, value);
    host_set(filter, (padded->length - at) % padded->length, value);
  }
  host_fft_run(padded, filter, padded->length);
  for (size_t at = 0; at < padded->length; at++) {
    filter.re[at] /= (double)padded->length;
    filter.im[at] /= (double)padded->length;
  }
  return filter;
}

host_dft host_dft_plan(cls_job *job, size_t length, size_t inner) {
  host_dft plan = {.length = length, .inner = inner};
  if (is_smooth(length)) {
    plan.fft = host_fft_plan(job, length, inner);
    return plan;
  }
  plan.fft = host_fft_plan(job, (size_t)padded_length(length, PADDING_MULTIPLE), 1);
  plan.line = host_points_make(job, plan.fft.length);
  plan.chirp = host_points_make(job, length);
  plan.filter = chirp_filter(job, length, &plan.fft);
  for (size_t at = 0; at < length; at++)
    host_set(plan.chirp, at, chirp_point(at, length));
  return plan;
}

static void convolve_line(const host_dft *plan, host_points points, size_t first) {
  host_points line = plan->line;
  size_t padded = plan->fft.length;
  for (size_t at = 0; at < plan->length; at++)
    host_set(
        line, at,
        complex_product(host_get(points, first + at * plan->inner), host_get(plan->chirp, at)));
  for (size_t at = plan->length; at < padded; at++)
    host_set(line, at, (complex_number){0, 0});
  host_fft_run(&plan->fft, line, padded);
  for (size_t at = 0; at < padded; at++)
    host_set(line, at,
             complex_conjugate(complex_product(host_get(line, at), host_get(plan->filter, at))));
  host_fft_run(&plan->fft, line, padded);
  for (size_t at = 0; at < plan->length; at++)
    host_set(points, first + at * plan->inner,
             complex_product(complex_conjugate(host_get(line, at)), host_get(plan->chirp, at)));
}

void host_dft_run(const host_dft *plan, host_points points, size_t total) {
  if (plan->fft.length == plan->length) {
    host_fft_run(&plan->fft, points, total);
    return;
  }
  for (size_t first = 0; first < total; first += plan->length * plan->inner)
    for (size_t across = 0; across < plan->inner; across++)
      convolve_line(plan, points, first + across);
}
