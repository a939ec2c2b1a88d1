/* The naive variant: a launch for each level of butterflies. */
#include "benchmarks/fourier/naive.h"

#include "benchmarks/fourier/bluestein.h"
#include "benchmarks/fourier/factors.h"
#include "benchmarks/fourier/roots.h"
#include "benchmarks/fourier/table.h"

static cls_range one_item_each(const cls_job *job, uint64_t count) {
  return cls_range_1d(count, cls_power_below(cls_min(256, job->device->max_group_size)));
}

static cls_argument arg_uint(uint64_t value) {
  return cls_arg_scalar(CLS_UINT32, (double)value);
}

/* Rounding to half at each of 20 levels would cost two bits, so halves work on a copy. */
static const char *work_buffer(const cls_job *job, fourier_task task) {
  return job->precision == CLS_FP16 ? "work" : task.target;
}

static void launch_levels(fourier_method *method, fourier_task task, uint64_t length,
                          uint64_t inner) {
  cls_job *job = method->job;
  if (length == 1)
    return;
  factor_list primes = small_factors(length);
  constant_table table = {0};
  uint64_t starts[MOST_FACTORS], order = 1, span = 1;
  for (size_t at = 0; at < primes.count; at++) {
    order *= primes.items[at];
    starts[at] = table_add_roots(job, &table, cls_min(order, FINE_ROOTS), 1, order);
    table_add_roots(job, &table, cls_divide_up(order, FINE_ROOTS), FINE_ROOTS, order);
  }
  cls_argument work = cls_arg_buffer(work_buffer(job, task));
  cls_argument roots = table_declare(job, &table, &method->tables);
  for (size_t at = 0; at < primes.count; span *= primes.items[at++]) {
    uint64_t prime = primes.items[at], butterflies = task_points(task) / prime;
    if (prime == 2)
      cls_launch(job, "fourier_level", one_item_each(job, butterflies), work, roots,
                 arg_uint(starts[at]), cls_arg_index(butterflies), arg_uint(span), arg_uint(inner));
    else
      cls_launch(job, "fourier_odd_level", one_item_each(job, butterflies), work, roots,
                 arg_uint(starts[at]), cls_arg_index(butterflies), arg_uint(span), arg_uint(inner),
                 arg_uint(prime));
  }
}

static void transform(fourier_method *method, fourier_task task) {
  cls_job *job = method->job;
  fourier_shape shape = task.shape;
  uint64_t total = task_points(task);
  bool is_columns = task.inner > 1;
  cls_argument work = cls_arg_buffer(work_buffer(job, task));
  cls_program(job, "fourier/naive.cl");
  cls_define(job, "WIDTH", 1);
  cls_define(job, "LARGEST_PRIME", LARGEST_PRIME);
  cls_define(job, "FINE_ROOTS", FINE_ROOTS);
  cls_launch(job, "fourier_reorder", one_item_each(job, total), cls_arg_buffer(task.source), work,
             cls_arg_index(total), cls_arg_index(shape.hop),
             arg_uint(is_columns ? shape.columns : shape.rows),
             arg_uint(is_columns ? task.inner : shape.columns), arg_uint(!is_columns));
  launch_levels(method, task, shape.columns, task.inner);
  launch_levels(method, task, shape.rows, shape.columns);
  if (job->precision == CLS_FP16)
    cls_launch(job, "fourier_narrow", one_item_each(job, 2 * total), work,
               cls_arg_buffer(task.target), cls_arg_index(2 * total));
}

void fourier_naive(cls_job *job) {
  fourier_method method = {.job = job, .transform = transform};
  if (job->precision == CLS_FP16)
    cls_declare(job, .name = "work", .role = CLS_SCRATCH, .type = CLS_FP32,
                .shape = {most_task_points(&method), 2});
  launch_any_size(&method, 1);
}
