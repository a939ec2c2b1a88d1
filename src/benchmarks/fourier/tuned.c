/* The tuned variant: its knobs, and the choice of path. */
#include "benchmarks/fourier/tuned.h"

#include "benchmarks/common/stream.h"
#include "benchmarks/fourier/passes.h"
#include "benchmarks/fourier/tuned_cpu.h"
#include "benchmarks/fourier/tuned_gpu.h"

/* clang-format off */
const cls_key fourier_knobs[] = {
  CLS_PATH_KNOB, CLS_GROUP_KNOB, WIDTH_KNOB, BYPASS_KNOB,
  {"radix", "Most points in a work-item's registers", CLS_INTEGER, NULL, 2, 32, CLS_POWER_OF_TWO, NULL},
  {"length", "Most points of a line in one pass", CLS_INTEGER, NULL, 4, LONGEST_LINE, CLS_POWER_OF_TWO, NULL},
  {"lines", "Interleaved lines that move together", CLS_INTEGER, NULL, 1, 64, CLS_POWER_OF_TWO, NULL},
  {"slices", "2 allows twice the radix, for longer lines", CLS_INTEGER, NULL, 1, 2, CLS_ANY, NULL},
  {0}};
/* clang-format on */

void fourier_tuned(cls_job *job) {
  if (cls_takes_cpu_path(job))
    fourier_on_cpu(job);
  else
    fourier_on_gpu(job);
}
