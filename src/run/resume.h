/* --resume: which tasks a file already holds. */
#ifndef RUN_RESUME_H
#define RUN_RESUME_H

#include "results/csv_read.h"
#include "run/schedule.h"

/* Removes the tasks that have a row. Sets is_outdated[i] where row i is of a case whose sources,
   inputs or settings have changed; that task stays. Sets `has_gap` if a task without a row comes
   before one with a row. Fails, removing none, if any row belongs to no task. */
bool schedule_drop_finished(schedule *work, const results *earlier, bool *is_outdated,
                            bool *has_gap, failure *error);

/* The knobs with which a finished row ran the task's kernels in another memory mode. None are known
   if there is no such row. */
knob_set resumed_knobs(const task *which, const bench_case *item);

#endif
