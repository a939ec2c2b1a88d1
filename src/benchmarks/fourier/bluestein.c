/* Bluestein's algorithm, for an axis whose length n has a large prime factor.

   Since 2 j k = j^2 + k^2 - (k - j)^2, the chirp c[j] = exp(-i pi j^2 / n) turns the DFT into a
   convolution:

     y[k] = c[k] sum over j of (x[j] c[j]) conj(c[k - j])

   Padded with zeros to any length m of 2 n - 1 or more, that is a circular one, and m can be
   smooth. The filter is the transform of conj(c), wrapped around m points and divided by m. An
   inverse transform is a forward one between two conjugations, so

     y = c conj(FFT(conj(filter FFT(x c))))

   A variant may do all of that in one launch. Otherwise kernels/fourier/chirp.cl does the three
   products, and the padded transforms go between two scratch buffers. */
#include "benchmarks/fourier/bluestein.h"

#include "benchmarks/common/stream.h"
#include "benchmarks/fourier/factors.h"
#include "benchmarks/fourier/table.h"

typedef struct {
  fourier_task items[2];
  size_t count;
} task_list;

/* A smooth image is one task. Any other is a task for each axis, and a smooth axis goes first, as
   it cannot work in place. */
static task_list tasks_of(const fourier_method *method) {
  fourier_shape shape = fourier_shape_of(method->job);
  task_list list = {{{shape, 1, "x", "y", 0}}, 1};
  if (shape.rows > 1 && !(is_smooth(shape.rows) && is_smooth(shape.columns))) {
    size_t rows_at = is_smooth(shape.rows) ? 1 : 0;
    list.items[rows_at] =
        (fourier_task){{1, shape.columns, shape.rows, shape.columns}, 1, "x", "y", 0};
    list.items[1 - rows_at] =
        (fourier_task){{1, shape.rows, 1, shape.hop}, shape.columns, "x", "y", 0};
    list.items[list.count++].source = "y";
  }
  for (fourier_task *task = list.items; task < list.items + list.count; task++)
    if (!is_smooth(task->shape.columns) && method->convolution_length)
      task->padded = method->convolution_length(method, *task);
  return list;
}

static bool needs_scratch(fourier_task task) {
  return !task.padded && !is_smooth(task.shape.columns);
}

static fourier_task padded_task(fourier_task task, const char *source, const char *target) {
  uint64_t padded = padded_length(task.shape.columns, PADDING_MULTIPLE);
  return (fourier_task){
      {1, padded, task.shape.count, padded * task.inner}, task.inner, source, target, 0};
}

uint64_t most_task_points(const fourier_method *method) {
  task_list list = tasks_of(method);
  uint64_t most = 0;
  for (fourier_task *task = list.items; task < list.items + list.count; task++)
    most =
        cls_max(most, task_points(needs_scratch(*task) ? padded_task(*task, NULL, NULL) : *task));
  return most;
}

/* Multiplies the source of `from` by the factors, into the target of `to`. */
static void launch_product(cls_job *job, fourier_task from, fourier_task to, cls_argument factors,
                           uint64_t width) {
  width = to.inner > 1 ? cls_min(width, cls_power_below(to.inner)) : width;
  uint64_t items = cls_divide_up(to.shape.columns * to.inner, width);
  cls_program(job, "fourier/chirp.cl");
  cls_define(job, "WIDTH", width);
  cls_define(job, "FROM_POINTS", from.shape.columns);
  cls_define(job, "TO_POINTS", to.shape.columns);
  cls_define(job, "INNER", to.inner);
  cls_launch(job, "fourier_weigh", cls_range_1d(items * to.shape.count, usual_group(job)),
             cls_arg_buffer(from.source), cls_arg_buffer(to.target), factors,
             cls_arg_index(to.shape.count), cls_arg_index(from.shape.hop));
}

static void launch_through_scratch(fourier_method *method, fourier_task task, uint64_t width) {
  cls_job *job = method->job;
  fourier_task forward = padded_task(task, "padded", "spectrum");
  fourier_task back = padded_task(task, "spectrum", "padded");
  constant_table chirp = {0}, filter = {0};
  table_add_chirp(job, &chirp, task.shape.columns, task.shape.columns);
  table_add_filter(job, &filter, forward.shape.columns, task.shape.columns);
  cls_argument chirp_buffer = table_declare(job, &chirp, &method->tables);
  launch_product(job, task, back, chirp_buffer, width);
  method->transform(method, forward);
  launch_product(job, back, forward, table_declare(job, &filter, &method->tables), width);
  method->transform(method, back);
  launch_product(job, forward, task, chirp_buffer, width);
}

void launch_any_size(fourier_method *method, uint64_t width) {
  task_list list = tasks_of(method);
  if (needs_scratch(list.items[0]) || needs_scratch(list.items[list.count - 1])) {
    const char *const names[] = {"padded", "spectrum"};
    for (size_t at = 0; at < CLS_LENGTH(names); at++)
      cls_declare(method->job, .name = names[at], .role = CLS_SCRATCH,
                  .shape = {most_task_points(method)}, .is_complex = true);
  }
  for (size_t at = 0; at < list.count; at++) {
    if (needs_scratch(list.items[at]))
      launch_through_scratch(method, list.items[at], width);
    else
      method->transform(method, list.items[at]);
  }
}
