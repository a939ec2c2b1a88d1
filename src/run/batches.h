/* Takes one device's tasks through their rounds, a batch of about a minute at a time. */
#ifndef RUN_BATCHES_H
#define RUN_BATCHES_H

#include "run/group.h"
#include "run/schedule.h"

/* What the batches need of the run around them. A call that returns false ends the run. */
typedef struct {
  /* Gives a new member its dump folder, and any rounds that an earlier run saved. */
  void (*prepare)(void *context, member *added);
  void (*before_turn)(void *context, const member *next);
  void (*after_turn)(void *context, const member *last);
  /* These members have had a round, and their rows cannot be written yet. */
  bool (*save_round)(void *context, const member *const *members, size_t count);
  /* Called in the order of the tasks, unless `writes_all` holds when the batches are cut short. */
  bool (*write_row)(void *context, const member *finished);
  bool writes_all; /* saved rounds are not kept, so no finished row may be left waiting */
  void *context;
} batch_hooks;

/* Runs the tasks from `first` to before `end`, which share a device or its counterparts on other
 * sides. Returns whether all got rows. */
bool run_in_batches(const schedule *work, size_t first, size_t end, const batch_hooks *hooks);

#endif
