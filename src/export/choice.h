/* An export takes one case on one device. */
#ifndef EXPORT_CHOICE_H
#define EXPORT_CHOICE_H

#include "run/schedule.h"

/* If the schedule has several tasks, says how they differ, and which options would leave one. */
bool schedule_has_one_task(const schedule *work, failure *error);

#endif
