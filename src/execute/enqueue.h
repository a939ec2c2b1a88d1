/* Enqueues an execution's launches, once its kernels are built and bound. */
#ifndef EXECUTE_ENQUEUE_H
#define EXECUTE_ENQUEUE_H

#include "execute/execution.h"

/* Enqueues the timed launches `repeats` times over. The caller releases the events of the first and
   last commands; where there is one command only, `last` stays NULL. In a chain's last repeat, any
   other launch that begins or ends a stage gets an event in `stage_events`. */
bool kernels_enqueue(execution *run, unsigned repeats, cl_event *first, cl_event *last);

/* Enqueues one of the plan's launches. `event` may be NULL. */
bool kernels_enqueue_one(execution *run, size_t index, cl_event *event);

/* Runs the launches of that kind, and waits for them. */
bool kernels_run_untimed(execution *run, launch_kind kind);

/* The sizes that a range is launched with. Returns the number of dimensions. */
cl_uint kernels_extents(const cls_range *range, size_t global[3], size_t group[3]);

static inline uint64_t group_items(const cls_range *range) {
  return cls_max(1, range->group[0]) * cls_max(1, range->group[1]) * cls_max(1, range->group[2]);
}

#endif
