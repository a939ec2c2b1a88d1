/* Decides after which run each step came, from all that is known of its device. */
#ifndef ANALYSIS_TREND_DATING_H
#define ANALYSIS_TREND_DATING_H

#include "analysis/trend/change.h"
#include "analysis/trend/history.h"

typedef struct {
  row_list rows; /* the dated rows that the change was found in */
  change *step;
} undated_step;

/* Moves each step's `start`, and its fitted levels, to the most probable run. */
void date_steps(const undated_step *steps, size_t count, size_t run_count);

#endif
