/* The files that a run writes. */
#ifndef RUN_OUTPUTS_H
#define RUN_OUTPUTS_H

#include "process/outcome.h"
#include "results/csv_read.h"
#include "results/journal.h"
#include "run/schedule.h"

extern const option output_option, resume_option, samples_option, dump_option;

typedef struct {
  journal csv, samples, log;
  text csv_path, log_path;
  results earlier; /* the rows that --resume found */
  size_t rows;     /* in the file so far */
  double origin;   /* when the run began */
} outputs;

/* Refuses options that contradict each other, before any device is touched. */
bool outputs_check(const invocation *call, failure *error);

/* Changes no file until all are known to be free. With --resume, finished tasks leave the schedule.
   Close the outputs even after a failure. */
exit_code outputs_open(outputs *files, const invocation *call, schedule *work, failure *error);

/* Writes the row, its samples, and a compiler's log, which the row's reason is made to name. */
bool outputs_add(outputs *files, row *record, const outcome *rounds, size_t count, arena *pool,
                 failure *error);

bool outputs_close(outputs *files, failure *error);

#endif
