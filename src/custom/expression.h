/* Arithmetic in a kernel spec: + - * / %, parentheses, names and a few functions. */
#ifndef CUSTOM_EXPRESSION_H
#define CUSTOM_EXPRESSION_H

#include "base/failure.h"
#include "base/heap.h"

typedef struct {
  const struct operation *operations; /* in postfix order */
  size_t count;
} expression;

/* Ends with NULL. */
extern const char *const expression_functions[];

/* Gives the position of a name's value, or records why it has none and returns -1. */
typedef int (*name_resolver)(void *context, const char *name, failure *error);

bool expression_parse(const char *string, name_resolver resolve, void *context, arena *pool,
                      expression *result, failure *error);

/* Division keeps the fraction. A step whose magnitude is past `limit` is an overflow. */
bool expression_evaluate(const expression *parsed, const double *values, double limit,
                         double *result, failure *error);

#endif
