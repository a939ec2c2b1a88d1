/* Divides the prime factors of each axis among passes. */
#include "benchmarks/fourier/passes.h"

#include <math.h>

enum { NARROW_COLUMNS = 16 };

static bool fits(line_rule rule, uint64_t length, line_kind kind) {
  return length <= LONGEST_LINE && rule.fits(rule.limits, length, kind);
}

/* Adds `passes` lengths of interleaved lines whose product is `length`, if there are any. They
   never rise, and the first is as short as it can be. */
static bool split_into(factor_list *lengths, line_rule rule, uint64_t length, size_t passes,
                       uint64_t longest) {
  if (passes == 0 || length == 1)
    return length == 1;
  uint64_t shortest = (uint64_t)ceil(pow((double)length, 1.0 / (double)passes) - 1e-6);
  for (uint64_t first = shortest; first <= cls_min(longest, length); first++) {
    uint64_t rest = length / first;
    if (rest * first != length || !(is_small_prime(first) || fits(rule, first, INTERLEAVED_LINE)))
      continue;
    lengths->items[lengths->count++] = first;
    if (split_into(lengths, rule, rest, passes - 1, first))
      return true;
    lengths->count--;
  }
  return false;
}

/* The lengths of the passes along an axis; none for a single interleaved point. */
static factor_list split_axis(line_rule rule, uint64_t length, line_kind kind) {
  if (kind != INTERLEAVED_LINE && fits(rule, length, kind))
    return (factor_list){{length}, 1};
  factor_list lengths = {0};
  size_t passes = kind == INTERLEAVED_LINE || is_small_prime(length) ? 1 : 2;
  while (!split_into(&lengths, rule, length, passes, LONGEST_LINE))
    passes++;
  return lengths;
}

/* Adds the passes along one axis. They differ from `first` in their lengths and strides, and the
   later ones work in place. */
static void add_axis(pass_list *list, fourier_pass first, factor_list lengths) {
  for (size_t at = 1; first.reorders && at < lengths.count; at++)
    first.later.items[first.later.count++] = lengths.items[at];
  fourier_pass pass = first;
  for (size_t at = 0; at < lengths.count; at++) {
    pass.length = pass.points = lengths.items[at];
    pass.stride = pass.inner * (pass.reorders ? product_of(&pass.later) : pass.prior_span);
    list->items[list->count++] = pass;
    pass = (fourier_pass){.source = pass.target,
                          .target = pass.target,
                          .inner = pass.inner,
                          .prior_span = pass.prior_span * pass.length,
                          .stack = 1};
  }
}

/* The first pass along an axis of the task's source. */
static fourier_pass first_pass(fourier_task task, uint64_t inner, uint64_t hop, size_t passes) {
  return (fourier_pass){.source = task.source,
                        .target = task.target,
                        .reorders = inner == 1 || passes > 1,
                        .inner = inner,
                        .prior_span = 1,
                        .stack = 1,
                        .hop = hop};
}

/* The fewest rows in a stack that save the columns a pass, or else 1. */
static uint64_t stack_of(fourier_shape shape, line_rule rule) {
  if (!is_power_of_two(fourier_points(shape)))
    return 1;
  if (fits(rule, fourier_points(shape), STACKED_LINE))
    return shape.rows;
  size_t passes = split_axis(rule, shape.rows, INTERLEAVED_LINE).count;
  for (uint64_t stack = 2;
       shape.columns > NARROW_COLUMNS && fits(rule, stack * shape.columns, STACKED_LINE);
       stack *= 2)
    if (split_axis(rule, shape.rows / stack, INTERLEAVED_LINE).count < passes)
      return stack;
  return 1;
}

static void add_image(pass_list *list, fourier_task task, line_rule rule) {
  fourier_shape shape = task.shape;
  uint64_t stack = stack_of(shape, rule);
  factor_list across =
      split_axis(rule, stack * shape.columns, stack > 1 ? STACKED_LINE : CONTIGUOUS_LINE);
  factor_list down = split_axis(rule, shape.rows / stack, INTERLEAVED_LINE);
  fourier_pass rows = first_pass(task, 1, shape.columns, across.count);
  fourier_pass columns = first_pass(task, shape.columns, shape.hop, down.count);
  /* Reordering narrow rows would write only parts of cache lines, so their columns go first. */
  if (stack == 1 && shape.columns <= NARROW_COLUMNS && across.count == 1) {
    rows.source = task.target;
    add_axis(list, columns, down);
    add_axis(list, rows, across);
    return;
  }
  /* The rows' pass leaves them in the order that the columns' passes need to work in place. */
  rows.stack = stack;
  rows.next_axis = down;
  columns.source = task.target;
  columns.reorders = false;
  columns.prior_span = stack;
  add_axis(list, rows, across);
  add_axis(list, columns, down);
}

pass_list passes_of(cls_job *job, fourier_task task, line_rule rule) {
  fourier_shape shape = task.shape;
  size_t most = small_factors(shape.rows).count + small_factors(shape.columns).count + 1;
  pass_list list = {cls_allocate(job, most, sizeof *list.items), 0};
  if (shape.rows > 1) {
    add_image(&list, task, rule);
  } else {
    line_kind kind = task.inner > 1 ? INTERLEAVED_LINE : CONTIGUOUS_LINE;
    factor_list lengths =
        task.padded ? (factor_list){{shape.columns}, 1} : split_axis(rule, shape.columns, kind);
    add_axis(&list, first_pass(task, task.inner, shape.hop, lengths.count), lengths);
    if (task.padded)
      list.items[0].length = task.padded;
  }
  for (size_t at = 0; at < list.count; at++)
    list.items[at].lines = task_points(task) / list.items[at].points;
  return list;
}
