/* Runs a schedule on all of its machines at once, writes the rows, and tells an observer. */
#ifndef RUN_RUN_H
#define RUN_RUN_H

#include "run/outputs.h"

typedef enum {
  EVENT_IDLE,   /* about ten times a second, while nothing else happens */
  EVENT_DEVICE, /* the task is its device's first */
  EVENT_TURN_BEGUN,
  EVENT_PROGRESS, /* `turns` of those that run_count_turns counted are done, or will not be needed
                   */
  EVENT_ROW,
  EVENT_NOTE /* a line for the user */
} event_kind;

typedef struct {
  event_kind kind;
  size_t task, turns;
  const char *note;
  const row *record;
  const explanation *explained; /* of that row, or NULL */
} run_event;

/* It is called by one thread at a time. */
typedef struct {
  void (*on_event)(void *context, const run_event *event);
  void *context;
} run_observer;

/* The most turns that all tasks together can take. */
size_t run_count_turns(const schedule *work);

/* Returns whether every task got its row. `error` is set only if the outputs could not be written.
 */
bool run_schedule(schedule *work, outputs *files, run_observer observer, failure *error);

#endif
