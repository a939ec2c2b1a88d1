/* What the probes share: the choice of a width, calibrated launches, and fast exact checks. */
#ifndef BENCHMARKS_PROBES_PROBE_H
#define BENCHMARKS_PROBES_PROBE_H

#include "benchmarks/common/stream.h"

/* clang-format off */
#define WIDTH_PARAM {"width", "Elements in a vector; best tries each", CLS_INTEGER, "best", 1, 16, CLS_POWER_OF_TWO, CLS_WORDS("best")}
#define WAVES_KNOB {"waves", "Groups for each compute unit; calibrated", CLS_INTEGER, NULL, 1, 4096, CLS_ANY, NULL}
/* clang-format on */

/* The a, b and c of kernels/probes/compute_reflection.cl. One step takes x to MIRROR - x, and the
   next takes that to x + drift. */
enum { MIRROR = 3 };
#define REFLECTION_ARGUMENTS(type, drift)                                                          \
  cls_arg_scalar(type, -1), cls_arg_scalar(type, MIRROR), cls_arg_scalar(type, MIRROR + (drift))

/* The `width` parameter, or for `best` the knob of that name, whose fastest value is used. */
uint64_t probe_width(cls_job *job);
uint64_t probe_width_among(cls_job *job, const char *const *cpu_widths);

/* The name of the kernel for that width, in a program that has one for each: stem_4. */
const char *probe_entry(cls_job *job, const char *stem, uint64_t width);

/* As many work-items, in whole groups on every compute unit, as keep the device busy briefly. */
uint64_t probe_items(cls_job *job, uint64_t group);

/* Enough independent chains for four multiply-add pipelines with a latency of four cycles. AVX has
   only 16 registers, of which the coefficients take three, so it gets 12. */
static inline uint64_t usual_chains(const cls_job *job) {
  return job->device->is_cpu && job->device->vector_width == 8 ? 12 : 16;
}

/* Expects the `count` elements of an output to be the `period` values over and over. */
void expect_periodic(cls_job *job, const char *buffer, uint64_t count, const double *values,
                     size_t period);

/* cls_expect for at most CLS_BLOCK words, at the speed of memcmp while they agree. */
void expect_words(cls_job *job, const char *buffer, uint64_t first, size_t count,
                  const uint32_t *expected);

#endif
