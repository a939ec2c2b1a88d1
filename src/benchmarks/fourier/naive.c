/* The naive variant: a launch for each level of radix-2 butterflies. */
#include "benchmarks/fourier/naive.h"

#include "benchmarks/fourier/roots.h"
#include "benchmarks/fourier/shape.h"

static cls_range one_item_each(const cls_job *job, uint64_t count) {
  return cls_range_1d(count, cls_power_below(cls_min(256, job->device->max_group_size)));
}

static void launch_levels(cls_job *job, const char *work, uint64_t total, uint64_t length,
                          uint64_t inner) {
  for (uint64_t span = 1; span < length; span *= 2)
    cls_launch(job, "fourier_level", one_item_each(job, total / 2), cls_arg_buffer(work),
               cls_arg_buffer("roots"), cls_arg_index(total / 2),
               cls_arg_scalar(CLS_UINT32, (double)span), cls_arg_scalar(CLS_UINT32, (double)inner));
}

void fourier_naive(cls_job *job) {
  fourier_shape shape = fourier_shape_of(job);
  uint64_t total = shape.count * fourier_points(shape);
  /* Rounding to half at each of 20 levels would cost two bits, so halves work on a copy. */
  bool narrows = job->precision == CLS_FP16;
  const char *work = narrows ? "work" : "y";
  if (narrows)
    cls_declare(job, .name = work, .role = CLS_SCRATCH, .type = CLS_FP32, .shape = {total, 2});
  roots_declare(job);
  roots_program(job, "fourier/naive.cl", 1);
  cls_launch(job, "fourier_reorder", one_item_each(job, total), cls_arg_buffer("x"),
             cls_arg_buffer(work), cls_arg_index(total), cls_arg_index(shape.hop),
             cls_arg_scalar(CLS_UINT32, bits_of(shape.rows)),
             cls_arg_scalar(CLS_UINT32, bits_of(shape.columns)));
  launch_levels(job, work, total, shape.columns, 1);
  launch_levels(job, work, total, shape.rows, shape.columns);
  if (narrows)
    cls_launch(job, "fourier_narrow", one_item_each(job, 2 * total), cls_arg_buffer(work),
               cls_arg_buffer("y"), cls_arg_index(2 * total));
}
