/* Shares the levels of each axis among passes. */
#include "benchmarks/fourier/passes.h"

enum { NARROW_COLUMNS = 16 };

static uint64_t passes_apart(uint64_t length, line_limits longest) {
  return cls_divide_up(bits_of(length), bits_of(longest.apart));
}

/* Splits a pass over an axis, of which `done` points are joined already, into nearly equal ones. */
static void add_axis(pass_list *list, line_limits longest, pass whole, uint64_t done) {
  bool fits = whole.inner == 1 && whole.length <= longest.whole;
  uint64_t passes = fits ? 1 : passes_apart(whole.length / done, longest);
  for (pass trip = whole; passes > 0; passes--, done *= trip.length) {
    trip.length = UINT64_C(1) << cls_divide_up(bits_of(whole.length / done), passes);
    trip.stride = whole.inner * (trip.sorts ? whole.length / trip.length : done);
    list->items[list->count++] = trip;
    trip.sorts = false;
    trip.is_in_place = true;
  }
}

/* The fewest rows in a stack that save the columns a pass, or else 1. */
static uint64_t stack_of(fourier_shape shape, line_limits longest) {
  if (fourier_points(shape) <= longest.stacked)
    return shape.rows;
  if (shape.rows == 1 || shape.columns <= NARROW_COLUMNS)
    return 1;
  uint64_t stack = shape.rows >> (passes_apart(shape.rows, longest) - 1) * bits_of(longest.apart);
  return stack * shape.columns <= longest.stacked ? stack : 1;
}

pass_list passes_of(fourier_shape shape, line_limits longest) {
  uint64_t stack = stack_of(shape, longest);
  /* Sorting narrow rows would scatter scraps of cache lines, so their columns go first. */
  bool is_narrow = shape.rows > stack && shape.columns <= cls_min(NARROW_COLUMNS, longest.whole);
  pass rows = {.sorts = true,
               .is_in_place = is_narrow,
               .length = stack * shape.columns,
               .inner = 1,
               .sorted_rows = is_narrow ? 1 : shape.rows / stack,
               .stack = stack,
               .hop = shape.rows > 1 ? shape.columns : shape.hop};
  pass columns = {.sorts = is_narrow,
                  .is_in_place = !is_narrow,
                  .length = shape.rows,
                  .inner = shape.columns,
                  .sorted_rows = 1,
                  .stack = 1,
                  .hop = shape.hop};
  pass_list list = {0};
  add_axis(&list, longest, is_narrow ? columns : rows, 1);
  if (shape.rows > stack)
    add_axis(&list, longest, is_narrow ? rows : columns, stack);
  for (size_t at = 0; at < list.count; at++)
    list.items[at].lines = shape.count * fourier_points(shape) / list.items[at].length;
  return list;
}
