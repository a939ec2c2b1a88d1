/* One round of a group: each member takes a turn, in shuffled order. Runs and the tuner's
   confirmation both measure through here. */
#ifndef RUN_ROUNDS_H
#define RUN_ROUNDS_H

#include "run/group.h"

/* Both calls are optional. */
typedef struct {
  void (*before)(void *context, const member *next);
  bool (*after)(void *context, const member *last); /* false ends the round */
  void *context;
} turn_observer;

/* Adds a round to each member that is not done. The caller sees to it that no member runs twice in
   one worker. Returns false if the round was cut short: by a signal, a lost target, the observer,
   or a device that keeps failing. */
bool group_run_round(group *self, turn_observer observer);

/* Ends the members' workers, so that their next round is in fresh ones. */
void group_stop_workers(const group *self);

/* Fills in a name that no other batch has. */
void name_new_batch(char name[BATCH_NAME_BYTES]);

#endif
