/* Two sets of results, matched case by case. */
#ifndef ANALYSIS_COMPARE_PAIRS_H
#define ANALYSIS_COMPARE_PAIRS_H

#include "analysis/compare/verdict.h"
#include "base/table.h"
#include "results/row_list.h"

/* The first four are the trends of verdict.h, with the same values. */
typedef enum {
  VERDICT_SAME = TREND_SAME,
  VERDICT_UNCLEAR = TREND_UNCLEAR,
  VERDICT_FASTER = TREND_FASTER,
  VERDICT_SLOWER = TREND_SLOWER,
  VERDICT_BROKEN,
  VERDICT_MISSING,
  VERDICT_FAILING, /* on both sides */
  VERDICT_FIXED,
  VERDICT_NEW,
  VERDICT_COUNT
} verdict;

extern const char *const verdict_names[VERDICT_COUNT];
bool verdict_is_regression(verdict outcome);
colour verdict_colour(verdict outcome);

typedef struct {
  const row *base, *other;         /* one is NULL for a case that is new or missing */
  const row *shown;                /* the row whose Case columns are printed */
  interval speedup, total_speedup; /* NaN where there is none; see end_to_end_figure */
  verdict outcome;
  const char *note;     /* what else a reader must know of the verdict, or "" */
  const char *settings; /* what tells the pair from others of its case, or "" */
} pair;

typedef struct {
  const char *name;
  row_list rows;
  const results *file;
} side;

/* Set `base`, `other` and `ignored`; `compare` fills in the rest. */
typedef struct {
  side base, other;
  column_set ignored; /* the column, if any, in which the sides differ by design */

  double threshold;
  pair *pairs; /* in the base's order; then the new ones */
  size_t count, verdicts[VERDICT_COUNT];
  size_t matched;      /* pairs of two rows that were not both skipped */
  size_t skipped;      /* pairs that ran on neither side */
  size_t single_round; /* pairs whose speed was judged, although a row comes from one process */
  const row *repeat; /* a row of the base that only its order tells from an earlier one, or NULL */
} comparison;

void compare(comparison *both, double threshold, arena *pool);

/* "3 same, 1 slower"; empty if there are no rows. */
const char *verdict_counts(const comparison *both, arena *pool);

typedef struct {
  const char *benchmark; /* NULL for all */
  size_t count;
  interval speedup, total_speedup;
} mean_speedup;

/* The geometric means of each benchmark that has a speed-up, followed by the overall mean. */
mean_speedup *mean_speedups(const comparison *both, size_t *count, arena *pool);

/* The last of those alone. Its figures are NaN if no pair has a speed-up. */
mean_speedup overall_mean(const comparison *both, arena *pool);

/* The mean of the figure that is slower beyond the threshold and the noise; NaN if neither is. */
interval slower_mean(const mean_speedup *mean, double threshold);

#endif
