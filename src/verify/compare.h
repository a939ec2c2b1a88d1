/* Compares outputs with expected values, and keeps the worst error. */
#ifndef VERIFY_COMPARE_H
#define VERIFY_COMPARE_H

#include "base/failure.h"
#include "base/text.h"
#include "verify/tolerance.h"

/* Set the first four, and leave the rest zero. */
typedef struct {
  tolerance user;
  bool has_supplied_inputs;
  bool rounds_toward_zero, flushes_half_subnormals; /* as the device declares */
  bool exact; /* no error is allowed, whatever the tolerance */
  bool has_compared;
  double worst_share;      /* of its own bound, over all that was compared */
  double error, tolerance; /* of that worst item, in one unit; NaN where it was not a number */
  failure mismatch;        /* describes the first item over its bound */
} output_check;

typedef struct {
  const char *name;
  cls_type type;
  double roundings;      /* see cls_expectation */
  const uint64_t *shape; /* four extents, of which the unused ones are 0 */
  bool is_complex;
  unsigned poison_pattern; /* what the buffer held before the kernels ran */
  double slack;            /* adds to the default bound */
  double one; /* the stored value that kernels see as 1: the unit of a suite's absolute bound */
} compared_output;

/* Adds an element's name and coordinates, such as "y[3, 17]". */
void add_element_name(text *target, compared_output output, uint64_t index);

/* Both return the number of wrong elements. `scale` may be NULL for |expected|. */
uint64_t compare_values(output_check *so_far, compared_output output, const void *array,
                        size_t first, size_t count, const double *expected, const double *scale);
uint64_t compare_bytes(output_check *so_far, compared_output output, const void *array,
                       const void *expected, size_t count);

/* The error that compare_values allows one element. Where it asks for an exact answer, `expected`
   becomes what the output's type makes of that. `scale` may be NULL for |expected|. */
double compare_bound(const output_check *so_far, compared_output output, double *expected,
                     const double *scale);

/* One error that stands for many elements, such as a norm. */
void compare_error(output_check *so_far, compared_output output, const char *method,
                   uint64_t position, double error, double scale, double magnitude);

/* Takes over the other check's worst error, if that is nearer to its bound. */
void keep_worse_error(output_check *all, const output_check *other);

#endif
