/* Evaluates formulas for one case, and checks that each result is valid for its use. */
#ifndef CUSTOM_FORMULA_H
#define CUSTOM_FORMULA_H

#include "custom/kernel.h"

/* After a mistake, which goes to `error`, calls return harmless values. */
typedef struct {
  const bench_case *item;
  double values[NAME_COUNT];
  failure *error;
} calculator;

calculator calculator_for(const bench_case *item, failure *error);

/* The argument's type of number, in this case. */
static inline cls_type argument_type(const calculator *self, const custom_argument *argument) {
  return argument->type ? argument->type : self->item->precision;
}

/* A number that the type holds. Only the first may be infinite. */
double formula_value(const calculator *self, const formula *given, cls_type type);
double formula_finite_value(const calculator *self, const formula *given, cls_type type);

/* Whole numbers from 1. */
void formula_extents(const calculator *self, const formula_list *given, uint64_t *extents);

/* Names the formula's place and the case, and then the cause. */
void formula_fail(const calculator *self, const formula *given, const char *format, ...)
    CLS_PRINTF(3, 4);

#endif
