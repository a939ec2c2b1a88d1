/* The files that diff, merge and report read and write. */
#ifndef CLI_RESULT_FILES_H
#define CLI_RESULT_FILES_H

#include "cli/command.h"
#include "results/csv_read.h"

/* Reads each operand as a file of results. Returns an array of them, or NULL on failure. */
results *read_operands(const invocation *call, failure *error);
void free_results(results *files, size_t count);

/* Whether save_output is likely to succeed, for a command that works long before it saves. */
exit_code check_output(const invocation *call, const char *path, const char *own_opening,
                       failure *error);

/* Writes a whole file, or for "-" to standard output. Without --force, a file that holds anything
   is replaced only if it starts with `own_opening`, which may be NULL. One of the command's
   operands, or a file that a run is writing, is never replaced. */
exit_code save_output(const invocation *call, const char *path, const text *contents,
                      const char *own_opening, failure *error);

#endif
