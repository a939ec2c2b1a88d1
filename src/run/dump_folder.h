/* The folder that --dump names. A case's arrays wait in a hidden folder there until its row is
   written, since rows of several targets get their numbers only then. */
#ifndef RUN_DUMP_FOLDER_H
#define RUN_DUMP_FOLDER_H

#include "run/schedule.h"

typedef struct {
  const char *root;
  const size_t *new_numbers; /* of the rows that --resume read; 0 for one that it dropped */
  size_t earlier_count;
  size_t first_row; /* the number of the first task's row */
  bool may_replace; /* an earlier run's dump */
} dump_plan;

/* Whether a run has written arrays for the row of this number. */
bool dump_has_row(const char *root, size_t number);

/* Refuses a dump that would replace a file which no run wrote, or which the suites read. */
bool dump_folder_check(const dump_plan *plan, const schedule *work, failure *error);

/* Removes the earlier dumps of the rows to be run, and renumbers those of rows that have moved. */
bool dump_folder_prepare(const dump_plan *plan, const schedule *work, failure *error);

/* Adds the path of the folder in which the task's arrays wait. */
void dump_add_waiting_folder(text *path, const char *root, const schedule *work, size_t task_index);

/* Removes that folder, and its arrays. */
void dump_discard(const char *waiting);

/* Moves its arrays to ROOT/ROW. A file there that no run wrote is never replaced. */
bool dump_publish(const char *waiting, const char *root, size_t row_number, failure *error);

#endif
