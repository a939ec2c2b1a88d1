/* Searches a case's knobs for the fastest verified setting. */
#ifndef TUNE_SEARCH_H
#define TUNE_SEARCH_H

#include "process/outcome.h"

enum { MOST_CANDIDATES = 3 };

/* Times one case. It returns false, with no outcome, once nothing more can be timed. */
typedef struct {
  bool (*run)(void *context, const bench_case *trial, outcome *result);
  void *context;
} trial_runner;

typedef struct {
  bool has_first, ran_out_of_time;
  outcome first;                        /* of the case as the suite gave it, without its samples */
  knob_set candidates[MOST_CANDIDATES]; /* the fastest of those that beat it once; the best first */
  size_t candidate_count, tried, rejected;
  size_t
      wrong_count; /* the rejected ones whose output was wrong: a fault of a kernel or a driver */
  failure first_wrong; /* the knobs of the first of those, and the mismatch */
} search_result;

/* Knobs that the case pins stay. With no seconds, only the case itself is tried. */
void search_knobs(trial_runner runner, const bench_case *item, double seconds,
                  search_result *found);

/* Tries just these settings, of which the first that works stands for the default. */
void search_listed(trial_runner runner, const bench_case *item, const knob_set *listed,
                   size_t count, double seconds, search_result *found);

/* The case with these knobs, timed briefly and for its kernels alone. */
bench_case trial_case(const bench_case *item, const knob_set *knobs);

/* Records a failed trial's knobs, status and reason, unless `error` has failed already. */
void describe_failed_trial(failure *error, const bench_case *trial, const outcome *result);

/* The knobs of an outcome that a suite may pin: all but counts that were calibrated. */
knob_set pinnable_knobs(const bench_case *item, const outcome *found);

#endif
