/* Whether one measured figure is better than another. */
#ifndef ANALYSIS_COMPARE_VERDICT_H
#define ANALYSIS_COMPARE_VERDICT_H

#include "base/statistics.h"

#include <stdbool.h>

#define DEFAULT_THRESHOLD 0.05

/* Of two trends of one case, the later in this list stands. */
typedef enum { TREND_SAME, TREND_UNCLEAR, TREND_FASTER, TREND_SLOWER } trend;

/* How many times as fast `other` is as `base`, with a 95% interval. Both are positive, with 95%
   intervals, and were measured apart from each other. */
interval speedup_between(interval base, interval other, bool lower_is_better);

/* Faster or slower if the change passes both the threshold (0.05 for 5%) and the noise. Otherwise
   the same if the noise is under the threshold too, and else unclear. */
trend judge_speedup(interval speedup, double threshold);

#endif
