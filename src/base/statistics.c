/* Summarises samples without assuming that timings are normal. */
#include "base/statistics.h"

#include <math.h>
#include <stdlib.h>

static int compare_numbers(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

void sort_numbers(double *values, size_t count) {
  qsort(values, count, sizeof *values, compare_numbers);
}

double quantile(const double *sorted, size_t count, double fraction) {
  double position = fraction * (double)(count - 1);
  size_t below = (size_t)position;
  if (below + 1 >= count)
    return sorted[count - 1];
  return sorted[below] + (position - (double)below) * (sorted[below + 1] - sorted[below]);
}

/* How many values lie outside the interval on each side. The number of values below the true
   median is binomial, so this is the largest k with P(at most k below) <= 2.5%. */
static size_t values_outside(size_t count) {
  double n = (double)count;
  if (count > 1000) /* 2^-n nears underflow, and the normal approximation is good to one rank */
    return (size_t)((n - 1.96 * sqrt(n) - 1) / 2);
  double term = ldexp(1, -(int)count), tail = term;
  for (size_t outside = 0;; outside++) {
    term *= (n - (double)outside) / (double)(outside + 1);
    tail += term;
    if (tail > 0.025)
      return outside;
  }
}

double median(double *values, size_t count) {
  sort_numbers(values, count);
  return quantile(values, count, 0.5);
}

interval median_interval(const double *sorted, size_t count) {
  size_t outside = values_outside(count);
  return (interval){quantile(sorted, count, 0.5), sorted[outside], sorted[count - 1 - outside]};
}

double student_95(size_t degrees_of_freedom) {
  static const double small[] = {INFINITY, 12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365};
  if (degrees_of_freedom < sizeof small / sizeof *small)
    return small[degrees_of_freedom];
  double inverse = 1 / (double)degrees_of_freedom; /* the Cornish-Fisher series */
  return 1.95996 + inverse * (2.3723 + inverse * (2.8225 + inverse * 2.5558));
}

static double mean_of(const double *values, size_t count) {
  double mean = 0;
  for (size_t at = 0; at < count; at++)
    mean += values[at] / (double)count;
  return mean;
}

static double squares_about_mean(const double *values, size_t count) {
  double mean = mean_of(values, count), squares = 0;
  for (size_t at = 0; at < count; at++)
    squares += (values[at] - mean) * (values[at] - mean);
  return squares;
}

static double reach_of(double squares, size_t count) {
  double n = (double)count;
  return count > 1 ? student_95(count - 1) * sqrt(squares / (n - 1) / n) : 0;
}

interval mean_interval(const double *values, size_t count) {
  double mean = mean_of(values, count), reach = reach_of(squares_about_mean(values, count), count);
  return (interval){mean, mean - reach, mean + reach};
}

/* Yuen's interval: its spread is that of the values with the trimmed ones moved in to the nearest
   that stays. With few values it covers only 94%, so it is widened by a factor from simulation. */
interval trimmed_mean_interval(double *values, size_t count) {
  size_t trimmed = count / 5, kept = count - 2 * trimmed;
  sort_numbers(values, count);
  for (size_t at = 0; at < trimmed; at++) {
    values[at] = values[trimmed];
    values[count - 1 - at] = values[count - 1 - trimmed];
  }
  double mean = mean_of(values + trimmed, kept);
  double reach = reach_of(squares_about_mean(values, count), kept);
  reach *= trimmed ? 1 + 0.6 / (double)kept : 1;
  return (interval){mean, mean - reach, mean + reach};
}
