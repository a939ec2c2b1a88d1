/* Turns one case into a folder that builds and runs without clsuite. */
#ifndef EXPORT_EXPORT_H
#define EXPORT_EXPORT_H

#include "export/destination.h"
#include "run/schedule.h"

/* Exports the schedule's first task, whether it passes or not. `findings` receives the lines of the
   README that say what the case is, what was seen, and what the program checks. */
exit_code export_task(const schedule *work, destination *folder, text *findings, failure *error);

#endif
