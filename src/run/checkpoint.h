/* The rounds of cases that have no row yet, kept in CSV.rounds so that --resume can go on from
   them. The file is emptied whenever all its cases have rows, and removed if it is empty at the
   end. */
#ifndef RUN_CHECKPOINT_H
#define RUN_CHECKPOINT_H

#include "base/message.h"
#include "results/journal.h"
#include "run/group.h"
#include "run/schedule.h"

typedef struct {
  uint64_t key;   /* of its task */
  message record; /* empty where the task's row has been written since */
} saved_round;

/* A zeroed checkpoint keeps nothing. */
typedef struct {
  journal file;
  text path, earlier;  /* the file as --resume found it */
  saved_round *rounds; /* of that, by key and then in order */
  size_t count;
  bool *has_rounds; /* for each task: the file holds rounds of it */
  size_t waiting;   /* how many have that */
  const schedule *work;
  double origin; /* when the run began, on the host's clock */
} checkpoint;

/* Without `resumes`, earlier rounds are dropped. Close it even after a failure. */
bool checkpoint_open(checkpoint *self, const char *csv_path, const schedule *work, bool resumes,
                     double origin, failure *error);

/* Gives a new member the rounds that were saved for its task. */
void checkpoint_restore(const checkpoint *self, member *target);

/* Saves the last round of these members, all or none. */
bool checkpoint_add(checkpoint *self, const member *const *members, size_t count, failure *error);

/* Call it once the task's row is written. */
bool checkpoint_forget(checkpoint *self, size_t task_index, failure *error);

void checkpoint_close(checkpoint *self);

#endif
