/* Two sets of results, matched case by case. */
#ifndef ANALYSIS_COMPARE_PAIRS_H
#define ANALYSIS_COMPARE_PAIRS_H

#include "analysis/compare/verdict.h"
#include "results/row_list.h"

/* Starts with the trends. */
typedef enum {
  VERDICT_SAME = TREND_SAME,
  VERDICT_UNCLEAR = TREND_UNCLEAR,
  VERDICT_FASTER = TREND_FASTER,
  VERDICT_SLOWER = TREND_SLOWER,
  VERDICT_BROKEN,
  VERDICT_MISSING,
  VERDICT_FIXED,
  VERDICT_NEW,
  VERDICT_COUNT
} verdict;

extern const char *const verdict_names[VERDICT_COUNT];
bool verdict_is_regression(verdict outcome);

typedef struct {
  const row *base, *other;         /* one is NULL for a case that is new or missing */
  const row *shown;                /* names the case */
  interval speedup, total_speedup; /* NaN where there is none */
  verdict outcome;
  const char *note; /* why a figure is lacking, or "" */
} pair;

typedef struct {
  const char *name;
  row_list rows;
  const row *repeat; /* set by `compare` to a row that has the case and tuning of an earlier one */
  const results *file;
} side;

/* Set the first group, and call `compare`. */
typedef struct {
  side base, other;
  column_set ignored; /* the column, if any, in which the sides differ by design */

  pair *pairs; /* in the base's order; then the new ones */
  size_t count, verdicts[VERDICT_COUNT];
  size_t matched;      /* pairs of two rows, of which one or both are ok */
  size_t single_round; /* pairs of two ok rows, of which one or both come from one process */
} comparison;

void compare(comparison *both, double threshold, arena *pool);

typedef struct {
  const char *benchmark; /* NULL for all */
  size_t count;
  interval speedup, total_speedup;
} mean_speedup;

/* The geometric means of each benchmark that has a speed-up, and last the one of all. */
mean_speedup *mean_speedups(const comparison *both, size_t *count, arena *pool);

#endif
