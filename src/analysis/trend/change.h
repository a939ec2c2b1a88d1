/* Finds a step or a drift in a list of speeds. */
#ifndef ANALYSIS_TREND_CHANGE_H
#define ANALYSIS_TREND_CHANGE_H

#include "base/heap.h"

#include <stdbool.h>

/* Fewer runs show too little of the noise between runs. */
enum { LEAST_RUNS = 5 };

typedef enum { SHAPE_UNKNOWN, SHAPE_STEADY, SHAPE_STEP, SHAPE_DRIFT } change_shape;

/* Logarithms, one for each run, oldest first. */
typedef struct {
  const double *speeds;
  const double *host_speeds; /* NULL if the host has no bearing on the speeds */
  size_t count;
} speed_series;

typedef struct {
  change_shape shape;
  double size;    /* the logarithm of the speed-up; NaN for SHAPE_UNKNOWN */
  double excused; /* the same for a slowdown that the host may have caused; else 0 */
  double *fitted; /* for each run, the level or the line that describes the speeds */
  size_t start;   /* the first run after the step, or the last one before the drift */
  /* For a step: the log-likelihood that each run is the first after it, less a constant. */
  double *start_scores;
} change;

/* A slowdown that still stands is reported in preference to any speed-up. */
change find_change(speed_series series, double threshold, arena *pool);

#endif
