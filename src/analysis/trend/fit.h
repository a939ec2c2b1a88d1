/* Describes noisy numbers as a few levels, or as a ramp, by least squares. */
#ifndef ANALYSIS_TREND_FIT_H
#define ANALYSIS_TREND_FIT_H

#include "base/heap.h"

/* The standard deviation of one value, from the differences between neighbours, so that steps,
   drifts and outliers add little to it. There must be two values or more. */
double noise_of(const double *values, size_t count, arena *pool);

/* A copy in which each value that is far beyond both its neighbours equals the nearer of them. */
double *without_spikes(const double *values, size_t count, double noise, arena *pool);

double mean_between(const double *values, size_t first, size_t end);

enum { MOST_LEVELS = 32 };

/* A fit's gain is how much smaller its sum of squared errors is than that of one level. */
typedef struct {
  size_t starts[MOST_LEVELS + 1]; /* ends with the number of values */
  size_t count;
  double gain;
} level_fit;

/* Splits levels in two while that gains more than `least_gain`. Each has two values or more. */
level_fit fit_levels(const double *values, size_t count, double least_gain);

/* Flat at `level` up to position `start`, and a straight line from there. */
typedef struct {
  size_t start;
  double level, slope, gain;
} ramp_fit;

ramp_fit fit_ramp_from(const double *values, size_t count, size_t start);

/* The ramp with the best start. One that starts late must gain `late_cost` more than one from 0,
   and has that taken off its gain. */
ramp_fit fit_ramp(const double *values, size_t count, double late_cost);

#endif
