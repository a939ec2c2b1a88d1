/* Whether one measured figure is better than another. The terminal, summary, diff, report, the
   tuner and the scheduler of rounds all decide here. */
#ifndef ANALYSIS_COMPARE_VERDICT_H
#define ANALYSIS_COMPARE_VERDICT_H

#include "base/statistics.h"

#include <stdbool.h>

/* The least change that counts. */
#define DEFAULT_THRESHOLD 0.05

/* One figure of one case, such as its total time. */
typedef struct {
  interval estimate; /* with a 95% interval; its ends are NaN if there was only one sample */
  bool lower_is_better;
  size_t round_count;   /* 0 if unknown */
  const double *rounds; /* each round's median; may be NULL */
  const char *batch;    /* equal, and not empty, where round i of two cases ran side by side */
} measurement;

/* The figure that these rounds' medians give: their trimmed geometric mean. */
interval estimate_from_rounds(const double *medians, size_t count);

/* How many times as fast `other` is as `base`, with a 95% interval. Cases that took turns are
   compared round by round, which cancels whatever a round did to both. */
interval speedup_between(const measurement *base, const measurement *other);

/* If the host probe changed the same way as the figure, the host may have caused some of that
   change. Extends the interval toward no change by as much as it may have. */
interval allow_for_host(interval speedup, double probe_speedup);

/* Where a case has two figures, the one that is later in this list is its verdict. */
typedef enum { TREND_SAME, TREND_UNCLEAR, TREND_FASTER, TREND_SLOWER } trend;

/* Faster or slower if the change passes both the threshold (0.05 for 5%) and the noise. Otherwise
   the same if the noise is under the threshold too, and else unclear. So "the same" can hide a
   change of up to twice the threshold. */
trend judge_speedup(interval speedup, double threshold);

#endif
