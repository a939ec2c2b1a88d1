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

/* A number that the type holds. */
double formula_value(const calculator *self, const formula *given, cls_type type);

/* Whole numbers from 1. */
void formula_extents(const calculator *self, const formula_list *given, uint64_t *extents);

/* Names the formula's place and the case, and then the cause. */
void formula_fail(const calculator *self, const formula *given, const char *format, ...)
    CLS_PRINTF(3, 4);

#endif
