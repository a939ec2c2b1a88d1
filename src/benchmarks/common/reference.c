/* The convolution loop of the filters' reference results, where verifying spends most of
   its time. */
#include "benchmarks/common/reference.h"

#define INLINED static inline __attribute__((always_inline))

/* Adds several taps in one pass over the sums. */
INLINED void add_taps(double *restrict sums, double *restrict scales, const double *restrict values,
                      const double *restrict weights, size_t taps, size_t count, bool has_scales) {
  for (size_t at = 0; at < count; at++) {
    double sum = weights[0] * values[at], scale = fabs(sum);
#pragma GCC unroll 8
    for (size_t tap = 1; tap < taps; tap++) {
      double term = weights[tap] * values[at + tap];
      sum += term;
      scale += fabs(term);
    }
    sums[at] += sum;
    if (has_scales)
      scales[at] += scale;
  }
}

INLINED void add_all_taps(double *sums, double *scales, const double *values, const double *weights,
                          size_t taps, size_t count, bool has_scales) {
  size_t tap = 0;
  for (; tap + 8 <= taps; tap += 8)
    add_taps(sums, scales, values + tap, weights + tap, 8, count, has_scales);
  for (; tap + 3 <= taps; tap += 3)
    add_taps(sums, scales, values + tap, weights + tap, 3, count, has_scales);
  for (; tap < taps; tap++)
    add_taps(sums, scales, values + tap, weights + tap, 1, count, has_scales);
}

static void add_for_run(const cls_job *job, double *sums, double *scales, const double *values,
                        const double *weights, size_t taps, size_t count) {
  if (job->exact)
    add_all_taps(sums, scales, values, weights, taps, count, false);
  else
    add_all_taps(sums, scales, values, weights, taps, count, true);
}

DEFINE_WITH_WIDE_VECTORS(add_filtered,
                         (const cls_job *job, double *sums, double *scales, const double *values,
                          const double *weights, size_t taps, size_t count),
                         add_for_run, job, sums, scales, values, weights, taps, count)
