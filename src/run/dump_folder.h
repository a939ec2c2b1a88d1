/* The folder that --dump names. */
#ifndef RUN_DUMP_FOLDER_H
#define RUN_DUMP_FOLDER_H

#include "cli/command.h"
#include "run/schedule.h"

/* Makes room for the arrays of the tasks, whose rows start at `first_row`. Earlier arrays in those
   rows' folders are refused or, if `may_replace`, removed. */
exit_code dump_folder_prepare(const char *root, const schedule *work, size_t first_row,
                              bool may_replace, failure *error);

#endif
