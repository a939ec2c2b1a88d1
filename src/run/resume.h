/* --resume: which tasks a file already holds. */
#ifndef RUN_RESUME_H
#define RUN_RESUME_H

#include "results/csv_read.h"
#include "run/schedule.h"

/* Removes the tasks that have a row. Fails, removing none, if any row belongs to no task. */
bool schedule_drop_finished(schedule *work, const results *earlier, failure *error);

#endif
