/* An axis: the distinct values that a single value, a list or a range stands for. */
#ifndef SUITE_EXPAND_AXIS_H
#define SUITE_EXPAND_AXIS_H

#include "suite/expand/value.h"

typedef struct {
  const axis_value *items;
  size_t count;
} value_list;

/* How many values `written` stands for, repeats included, without making them. A count past
   MAX_CASES is given as MAX_CASES + 1. */
bool axis_measure(const reader *input, const field *target, const node *written, size_t *count);

/* Keeps only the first occurrence of each value. `count` is from axis_measure. */
bool axis_read(const reader *input, const field *target, const node *written, size_t count,
               value_list *values);

/* Both steps, for values that make no cases and so count toward the limit on values instead. */
bool axis_read_counted(const reader *input, const field *target, const node *written,
                       value_list *values);

#endif
