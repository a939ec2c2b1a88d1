/* Helpers that several probes share. */
#include "benchmarks/probes/probe.h"

#include <stdio.h>

/* A calibrated launch's length: about a thousand times a launch's overhead, and far below any
   display's watchdog timeout. */
static const double launch_seconds = 5e-3;

uint64_t probe_width_among(cls_job *job, const char *const *cpu_widths) {
  if (!cls_param_is(job, "width", "best"))
    return cls_param(job, "width");
  /* The likeliest winner goes first, since the other knobs are tried with the first width. */
  const char *const *widths =
      job->device->is_cpu ? cpu_widths : CLS_WORDS("4", "2", "1", "8", "16");
  return (uint64_t)cls_best_of(job, "width", widths).number;
}

uint64_t probe_width(cls_job *job) {
  return probe_width_among(job, CLS_WORDS("16", "8", "4", "2", "1"));
}

const char *probe_entry(cls_job *job, const char *stem, uint64_t width) {
  size_t size = strlen(stem) + sizeof "_16";
  char *entry = cls_allocate(job, size, 1);
  snprintf(entry, size, "%s_%u", stem, (unsigned)width);
  return entry;
}

uint64_t probe_items(cls_job *job, uint64_t group) {
  return cls_calibrate(job, "waves", 1, launch_seconds) * job->device->compute_units * group;
}

void expect_periodic(cls_job *job, const char *buffer, uint64_t count, const double *values,
                     size_t period) {
  double *repeated = cls_allocate(job, CLS_BLOCK + period, sizeof *repeated);
  for (size_t at = 0; at < CLS_BLOCK + period; at++)
    repeated[at] = values[at % period];
  for (uint64_t first = 0; first < count; first += CLS_BLOCK)
    cls_expect(job, buffer, first, cls_block_length(first, count), repeated + first % period);
}

void expect_words(cls_job *job, const char *buffer, uint64_t first, size_t count,
                  const uint32_t *expected) {
  const uint32_t *actual = cls_data(job, buffer);
  if (first > 0 && memcmp(actual + first, expected, count * sizeof *expected) == 0) {
    cls_expect_small(job, buffer, "full", first, .error = 0); /* records the comparison */
    return;
  }
  double values[CLS_BLOCK];
  for (size_t at = 0; at < count; at++)
    values[at] = expected[at];
  cls_expect(job, buffer, first, count, values);
}
