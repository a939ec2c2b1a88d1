/* Searches a case's knobs for the fastest verified setting. */
#ifndef TUNE_SEARCH_H
#define TUNE_SEARCH_H

#include "process/supervisor.h"

enum { MOST_FINALISTS = 3 };

typedef struct {
  findings first;                     /* of the case as the suite gave it */
  knob_set finalists[MOST_FINALISTS]; /* faster than that at first sight; the fastest first */
  size_t finalist_count, tried, rejected;
} search_result;

/* Knobs that the case pins stay. With no seconds, only the case itself is tried. False when
   interrupted. */
bool search_knobs(supervisor *workers, const bench_case *item, double seconds,
                  search_result *found);

/* Tries just these settings, of which the first that works stands for the default. */
bool search_listed(supervisor *workers, const bench_case *item, const knob_set *listed,
                   size_t count, double seconds, search_result *found);

/* The case with these knobs, timed briefly and for its kernels alone. */
bench_case trial_case(const bench_case *item, const knob_set *knobs);

/* Seconds, or the like, for a unit of work: lower is better in every benchmark. */
double cost_of(const bench_case *item, const outcome *result);

/* The knobs of an outcome that a suite may pin: all but counts that were calibrated. */
knob_set pinnable_knobs(const bench_case *item, const findings *found);

#endif
