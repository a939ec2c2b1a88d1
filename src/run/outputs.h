/* The files that a run writes. */
#ifndef RUN_OUTPUTS_H
#define RUN_OUTPUTS_H

#include "results/csv_read.h"
#include "run/checkpoint.h"

typedef struct {
  journal csv, samples, log;
  checkpoint rounds;
  const char *dump_root; /* or NULL */
  text csv_path, log_path;
  results earlier;      /* the rows that --resume found */
  size_t rows;          /* in the file so far */
  size_t outdated_rows; /* that --resume dropped, so that their cases run again */
  double origin;        /* when the run began */
} outputs;

/* Refuses options that contradict each other, before any device is touched. */
bool outputs_check(const run_options *options, failure *error);

/* Changes no file until all are known to be free. With --resume, finished tasks leave the schedule.
   Close the outputs even after a failure. */
exit_code outputs_open(outputs *files, schedule *work, failure *error);

/* Writes the row, its samples, its dump, and a compiler's log, which the row's reason then names.
 */
bool outputs_add(outputs *files, row *record, const member *source, arena *pool, failure *error);

bool outputs_close(outputs *files, failure *error);

#endif
