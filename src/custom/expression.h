/* Arithmetic in a kernel spec: + - * / %, parentheses, names and a few functions. */
#ifndef CUSTOM_EXPRESSION_H
#define CUSTOM_EXPRESSION_H

#include "base/failure.h"
#include "base/heap.h"

typedef struct {
  const struct operation *operations; /* in postfix order */
  size_t count;
  bool has_float_suffix; /* some number ends with f */
} expression;

/* Ends with NULL. */
extern const char *const expression_functions[];

/* Gives the position of a name's value, or records why it has none and returns -1. */
typedef int (*name_resolver)(void *context, const char *name, failure *error);

bool expression_parse(const char *string, name_resolver resolve, void *context, arena *pool,
                      expression *result, failure *error);

/* The same for a rule, which may also hold == != < <= > >= && and ||. Its value is 1 or 0. */
bool expression_parse_rule(const char *string, name_resolver resolve, void *context, arena *pool,
                           expression *result, failure *error);

/* Division keeps the fraction. A step whose magnitude is past `limit` is an overflow, unless the
   limit is DBL_MAX and the expression itself says .inf. */
bool expression_evaluate(const expression *parsed, const double *values, double limit,
                         double *result, failure *error);

#endif
