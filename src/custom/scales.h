/* Chooses what the error of each element of a user's output is relative to. */
#ifndef CUSTOM_SCALES_H
#define CUSTOM_SCALES_H

#include "plugin/job.h"

/* Magnitudes that describe one buffer of expected values. */
typedef struct {
  double mean;           /* no element's scale is raised above this */
  double floor;          /* the least scale of an element that is not zero */
  double floor_of_zeros; /* the scale of one that is */
  bool is_all_nan;
  double largest;
} output_scales;

output_scales scales_of(const job *plan, const planned_buffer *buffer, const void *expected);

/* `sensitivity` is the element's own, from the reference; or 0 where it has not been measured. */
double element_scale(const output_scales *scales, double expected, double sensitivity);

#endif
