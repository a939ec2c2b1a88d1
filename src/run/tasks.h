/* Runs a schedule's tasks on this machine, and tells a watcher what happens. */
#ifndef RUN_TASKS_H
#define RUN_TASKS_H

#include "run/rounds.h"
#include "run/schedule.h"

typedef enum {
  EVENT_DEVICE, /* the task is its device's first */
  EVENT_ROUND_BEGUN,
  EVENT_ROUND_ENDED,
  EVENT_ROW,
  EVENT_NOTE,     /* a line for the user */
  EVENT_ABANDONED /* a note on why some tasks will get no row */
} event_kind;

typedef struct {
  event_kind kind;
  size_t task;
  const char *note;
  row *record; /* this and the rest, for a row */
  const case_history *history;
  arena *pool; /* lives as long as the record */
} run_event;

typedef struct {
  bool (*on_event)(void *context, const run_event *event); /* false ends the run */
  void (*wait)(void *context); /* called ten times a second in between */
  void *context;
} run_observer;

/* `dump_root` may be NULL. The first task's dump is number `first_row`. */
void tasks_run(const schedule *work, const char *library, const char *dump_root, size_t first_row,
               const run_observer *observer);

/* The rounds of all tasks together. */
size_t tasks_count_rounds(const schedule *work);

#endif
