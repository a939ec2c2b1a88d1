/* --resume: brings an earlier run's files into a state that rows can be added to. */
#ifndef RUN_EARLIER_FILES_H
#define RUN_EARLIER_FILES_H

#include "results/csv_read.h"
#include "results/journal.h"
#include "run/schedule.h"

/* Set the first three, and leave the rest zero. */
typedef struct {
  journal *csv, *samples; /* `samples` may be closed */
  results *rows;          /* gets the rows that stay */
  size_t *new_numbers;    /* of each row that was read, from 1; 0 if it is outdated */
  size_t read_count, outdated_count;
  bool has_gap;     /* a case has no row, though a later one has */
  text new_samples; /* where the file must be replaced */
} earlier_files;

/* Reads the files, and takes the finished tasks out of the schedule. It changes no file. */
bool earlier_files_read(earlier_files *self, schedule *work, failure *error);

/* Drops torn lines and outdated rows, and rewrites files of format 1 or from a spreadsheet. */
bool earlier_files_update(earlier_files *self, failure *error);

void earlier_files_free(earlier_files *self);

#endif
