/* Divides the levels of each axis among passes. */
#include "benchmarks/fourier/passes.h"

enum { NARROW_COLUMNS = 16 };

static uint64_t interleaved_passes(uint64_t length, line_limits longest) {
  return cls_divide_up(bits_of(length), bits_of(longest.interleaved));
}

/* Splits `whole`, a pass over a whole axis, into passes of nearly equal length. Earlier passes have
   left transforms of `done` points. */
static void add_axis(pass_list *list, line_limits longest, fourier_pass whole, uint64_t done) {
  bool fits = whole.inner == 1 && whole.length <= longest.contiguous;
  uint64_t passes = fits ? 1 : interleaved_passes(whole.length / done, longest);
  for (fourier_pass pass = whole; passes > 0; passes--, done *= pass.length) {
    pass.length = UINT64_C(1) << cls_divide_up(bits_of(whole.length / done), passes);
    pass.stride = whole.inner * (pass.reorders ? whole.length / pass.length : done);
    list->items[list->count++] = pass;
    pass.reorders = false;
    pass.is_in_place = true;
  }
}

/* The fewest rows in a stack that save the columns a pass, or else 1. */
static uint64_t stack_of(fourier_shape shape, line_limits longest) {
  if (fourier_points(shape) <= longest.stacked)
    return shape.rows;
  if (shape.rows == 1 || shape.columns <= NARROW_COLUMNS)
    return 1;
  uint64_t stack =
      shape.rows >> (interleaved_passes(shape.rows, longest) - 1) * bits_of(longest.interleaved);
  return stack * shape.columns <= longest.stacked ? stack : 1;
}

pass_list passes_of(fourier_shape shape, line_limits longest) {
  uint64_t stack = stack_of(shape, longest);
  /* Reordering narrow rows would write only parts of cache lines, so their columns go first. */
  bool is_narrow =
      shape.rows > stack && shape.columns <= cls_min(NARROW_COLUMNS, longest.contiguous);
  fourier_pass rows = {.reorders = true,
                       .is_in_place = is_narrow,
                       .length = stack * shape.columns,
                       .inner = 1,
                       .reordered_rows = is_narrow ? 1 : shape.rows / stack,
                       .stack = stack,
                       .hop = shape.rows > 1 ? shape.columns : shape.hop};
  fourier_pass columns = {.reorders = is_narrow,
                          .is_in_place = !is_narrow,
                          .length = shape.rows,
                          .inner = shape.columns,
                          .reordered_rows = 1,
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
