/* Sets the knobs that a case leaves to cls_best_for_kind: its own, or one for each stage of a
 * chain. */
#ifndef WORKER_PICKS_H
#define WORKER_PICKS_H

#include "execute/execution.h"
#include "process/outcome.h"

typedef struct {
  knob_choices items[MAX_STAGES]; /* each with the best value first */
  size_t count;
  size_t attempt;   /* the values that have failed */
  failure rejected; /* the first of those that failed otherwise than by a skip */
} case_picks;

/* Adds to the history whatever it has to time. */
case_picks picks_make(execution *run, pick_history *history, bool by_events);

/* The case's pinned knobs, and the picked ones. */
knob_set picks_knobs(const case_picks *self, const bench_case *item);

/* After a failure or a mismatch, moves on to the next best values, and releases the execution. The
   last attempt picks nothing, so that a case which always fails reports its first candidate's
   failure. After that one this returns false. */
bool picks_try_next(case_picks *self, execution *run);

#endif
