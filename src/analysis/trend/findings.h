/* What became of each case over many runs. `trend` prints it, and `report` draws it. */
#ifndef ANALYSIS_TREND_FINDINGS_H
#define ANALYSIS_TREND_FINDINGS_H

#include "analysis/trend/change.h"
#include "analysis/trend/history.h"

typedef struct {
  const device_history *device;
  const case_series *series;
  const row *latest; /* with any status */
  column figure;     /* `value` or `total_ms`, whichever has the worse news */
  row_list measured; /* the rows in which that figure can be compared */
  /* For each of them the logarithm of its speed, with work counted as in the last. */
  const double *speeds;
  change change;
  bool is_current; /* one of the device's latest runs had the case */
  bool is_broken;  /* it was ok once, and its latest row has failed or is unverified */
} finding;

typedef struct {
  finding *items; /* those of one device are together */
  size_t count;
  size_t judged; /* those with enough runs to have a shape */
} findings;

/* Fails for a row without a valid timestamp. */
bool find_trends(findings *found, const results *files, size_t count, double threshold, arena *pool,
                 failure *error);

/* Whether it is a step or a drift. */
bool finding_has_change(const finding *each);

/* Whether the case is still run, and is slower than it was or broken. */
bool finding_is_regression(const finding *each);

/* "steady", "step", "drift", or "" with too few runs. */
const char *finding_word(const finding *each);

/* The case's row in the first run after a step; NULL without a step. */
const row *finding_step_row(const finding *each);

/* The timestamp at which that run began; "" without a step. */
const char *finding_since(const finding *each);

/* What else a reader must know, or "". */
const char *finding_note(const finding *each, arena *pool);

#endif
