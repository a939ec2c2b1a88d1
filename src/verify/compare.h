/* Compares outputs with expected values, and keeps the worst error. */
#ifndef VERIFY_COMPARE_H
#define VERIFY_COMPARE_H

#include "base/failure.h"
#include "verify/tolerance.h"

/* Set the first two, and leave the rest zero. */
typedef struct {
  tolerance user;
  bool has_supplied_inputs;
  bool exact; /* no error is allowed, whatever the tolerance */
  bool has_compared;
  double worst_share;      /* of its own bound, over all that was compared */
  double error, tolerance; /* of that worst item, in one unit; NaN where it was not a number */
  failure mismatch;        /* describes the first item over its bound */
} output_check;

typedef struct {
  const char *name;
  cls_type type;
  double roundings; /* see cls_expectation */
} compared_output;

/* `scale` may be NULL for |expected|. */
void compare_values(output_check *so_far, compared_output output, const void *array, size_t first,
                    size_t count, const double *expected, const double *scale);

void compare_bytes(output_check *so_far, const char *name, const void *array, const void *expected,
                   size_t bytes);

/* One error that stands for many elements, such as a norm. */
void compare_error(output_check *so_far, compared_output output, const char *method,
                   uint64_t position, double error, double scale, double magnitude);

#endif
