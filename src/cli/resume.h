/* --resume: which tasks a file already holds. */
#ifndef CLI_RESUME_H
#define CLI_RESUME_H

#include "cli/schedule.h"
#include "results/csv_read.h"

/* Removes the tasks that have a row. Fails, removing none, if any row belongs to no task. */
bool schedule_drop_finished(schedule *work, const results *earlier, failure *error);

#endif
