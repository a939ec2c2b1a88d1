/* Ranks the candidates of cls_best_for_kind, from a run's earlier timings or from new ones. */
#ifndef WORKER_PICK_TIMING_H
#define WORKER_PICK_TIMING_H

#include "execute/execution.h"
#include "process/pick_history.h"

/* The values for the knob that the case's plan leaves open, the best first. There are none if the
   case is too small to time, or the run has timed all that it may, and no like case was timed. */
knob_choices rank_candidates(session *open, const bench_case *item, pick_history *history,
                             bool by_events);

#endif
