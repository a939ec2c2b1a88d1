/* The tuned variant: its knobs, and the passes of kernels/fourier/pass.cl. */
#include "benchmarks/fourier/tuned.h"

#include "benchmarks/common/stream.h"
#include "benchmarks/fourier/fourier.h"
#include "benchmarks/fourier/roots.h"

/* clang-format off */
const cls_key fourier_knobs[] = {
  CLS_PATH_KNOB, CLS_GROUP_KNOB, WIDTH_KNOB, BYPASS_KNOB,
  {"radix", "Most points in a work-item's registers", CLS_INTEGER, NULL, 2, 32, CLS_POWER_OF_TWO, NULL},
  {"length", "Most points of a line in one pass", CLS_INTEGER, NULL, 4, LONGEST_LINE, CLS_POWER_OF_TWO, NULL},
  {"lines", "Interleaved lines that move together", CLS_INTEGER, NULL, 1, 64, CLS_POWER_OF_TWO, NULL},
  {"slices", "2 allows lines twice as long, at twice the radix", CLS_INTEGER, NULL, 1, 2, CLS_ANY, NULL},
  {0}};
/* clang-format on */

void pass_program(cls_job *job, const char *file, pass trip, uint64_t width, uint64_t radix) {
  roots_program(job, file, width);
  cls_define(job, "SORTS", trip.sorts);
  cls_define(job, "IN_PLACE", trip.is_in_place);
  cls_define(job, "LENGTH_BITS", bits_of(trip.length));
  cls_define(job, "STRIDE_BITS", bits_of(trip.stride));
  cls_define(job, "ROW_BITS", trip.sorts ? bits_of(trip.sorted_rows) : 0);
  cls_define(job, "STACK_BITS", bits_of(trip.stack));
  cls_define(job, "INNER_BITS", bits_of(trip.inner));
  cls_define(job, "POINT_BITS", bits_of(radix));
  cls_define(job, "STAGES", stages_of(trip, radix));
}

void pass_launch(cls_job *job, pass trip, cls_range range) {
  cls_launch(job, "fourier_pass", range, cls_arg_buffer("x"), cls_arg_buffer("y"),
             cls_arg_buffer("roots"), cls_arg_index(trip.lines), cls_arg_index(trip.hop));
}

void fourier_tuned(cls_job *job) {
  roots_declare(job);
  if (cls_takes_cpu_path(job))
    fourier_on_cpu(job);
  else
    fourier_on_gpu(job);
}
