/* Medians, quantiles and 95% intervals. */
#ifndef BASE_STATISTICS_H
#define BASE_STATISTICS_H

#include <stddef.h>

typedef struct {
  double middle, low, high;
} interval;

void sort_numbers(double *values, size_t count);

/* Interpolates between neighbours. There must be at least one value. */
double quantile(const double *sorted, size_t count, double fraction);

/* Sorts the values, of which there must be at least one. */
double median(double *values, size_t count);

/* The median, between the order statistics that hold it with 95% confidence whatever the
   distribution. Under six values no pair does, and the extremes stand in. */
interval median_interval(const double *sorted, size_t count);

/* The two-sided 95% point of Student's t. */
double student_95(size_t degrees_of_freedom);

/* The mean, with Student's interval. One value gives no width. */
interval mean_interval(const double *values, size_t count);

/* The same without the lowest and the highest fifth, so that a few disturbed values cost nothing.
   Under five values it is the plain mean. The values are reordered and changed. */
interval trimmed_mean_interval(double *values, size_t count);

#endif
