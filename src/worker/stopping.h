/* When warm-up and sampling end. These rules see only numbers, and no device. */
#ifndef WORKER_STOPPING_H
#define WORKER_STOPPING_H

#include "base/statistics.h"
#include "plugin/case.h"

/* The seconds that one sample took: of the headline figure, and of the whole iteration. */
typedef struct {
  double headline, total;
} sample_times;

/* Set the first two, and leave the rest zero. */
typedef struct {
  const case_settings *settings;
  double share; /* of `max_time` that this round may take */
  size_t next_look;
} stopping_rule;

/* Whether warm-up is over, after iterations that took these totals and `elapsed` seconds in all. */
bool is_warm(const stopping_rule *rule, const double *totals, size_t count, double elapsed);

/* Whether these samples, which took `elapsed` seconds, complete the round. */
bool has_enough_samples(stopping_rule *rule, const sample_times *samples, size_t count,
                        double elapsed);

/* The same for frames that overlap or follow a schedule, whose number is fixed before they end. */
bool has_enough_frames(const stopping_rule *rule, const bench_case *item, size_t count,
                       double elapsed);

/* The last third of the samples' time over the first third's; 1 unless they clearly differ. */
double drift_of(const sample_times *samples, size_t count);

/* The seconds by which each paced frame's latency exceeds the one before; 0 unless it clearly does.
   `period` is the time between two frames. */
double latency_growth(const sample_times *samples, size_t count, double period);

/* How many launches to queue together so that a sample lasts long enough, if `repeats` of them took
   this long each. It returns `repeats` where that is enough. */
unsigned launches_per_sample(unsigned repeats, double seconds_each);

#endif
