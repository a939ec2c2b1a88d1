/* Binds a case's values to the names in formulas, and reports errors with their file and line. */
#include "custom/formula.h"

#include "base/elements.h"
#include "base/keys.h"

#include <float.h>
#include <math.h>

calculator calculator_for(const bench_case *item, failure *error) {
  calculator self = {item, {0}, error};
  for (size_t at = 0; at < CLS_MAX_KEYS; at++) {
    self.values[NAME_PARAMS + at] = item->params[at].word ? NAN : item->params[at].number;
    self.values[NAME_KNOBS + at] = item->knobs[at].word ? NAN : item->knobs[at].number;
  }
  double first = (double)item->size[0], second = (double)item->size[1];
  self.values[NAME_N] = item->benchmark->size_kind == CLS_SIZE_PRODUCT ? second : first * second;
  self.values[NAME_H] = self.values[NAME_M] = first;
  self.values[NAME_W] = second;
  self.values[NAME_K] = (double)item->size[2];
  return self;
}

void formula_fail(const calculator *self, const formula *given, const char *format, ...) {
  const bench_case *item = self->item;
  text cause = {0}, problem = {0}, shown = {0};
  text_format(&cause, "%s: '%.200s': ", given->place, given->string);
  va_list arguments;
  va_start(arguments, format);
  text_format_list(&cause, format, arguments);
  va_end(arguments);
  case_add_problem(&problem, item);
  if (item->pinned_knobs)
    text_separate(&problem, " ");
  keys_add_pairs(&problem, item->benchmark->knobs, item->knobs, item->pinned_knobs);
  if (problem.length)
    text_format(&cause, " (in the case %s)", text_string(&problem));
  text_add_printable(&shown, text_string(&cause));
  fail(self->error, "%s", text_string(&shown));
  text_free(&cause);
  text_free(&problem);
  text_free(&shown);
}

double formula_value(const calculator *self, const formula *given, cls_type type) {
  failure cause;
  cause.failed = false; /* the message stays uninitialized: this runs for each element of a fill */
  double value = 1, least = 0, most = 0;
  type_range(type, &least, &most);
  /* Past 2^53, doubles skip whole numbers. */
  if (!expression_evaluate(&given->parsed, self->values, cls_is_float(type) ? DBL_MAX : 0x1p53,
                           &value, &cause))
    formula_fail(self, given, "%s", cause.message);
  else if (!cls_is_float(type) && value != floor(value))
    formula_fail(self, given, "%.17g is no whole number; round it with floor, ceil or div_up",
                 value);
  else if (isfinite(value) && (value < least || value > most))
    formula_fail(self, given, "overflow: %.17g is outside its type's range, %.17g to %.17g", value,
                 least, most);
  return self->error->failed ? 1 : value;
}

double formula_finite_value(const calculator *self, const formula *given, cls_type type) {
  double value = formula_value(self, given, type);
  if (isfinite(value))
    return value;
  formula_fail(self, given, "this must be finite");
  return 1;
}

void formula_extents(const calculator *self, const formula_list *given, uint64_t *extents) {
  for (size_t axis = 0; axis < given->count; axis++) {
    double value = formula_value(self, &given->items[axis], CLS_INT64);
    if (value < 1)
      formula_fail(self, &given->items[axis], "a count must be 1 or more, not %.0f%s", value + 0.0,
                   value == 0 ? "; for a null pointer, write role: none" : "");
    extents[axis] = (uint64_t)fmax(1, value);
  }
}
