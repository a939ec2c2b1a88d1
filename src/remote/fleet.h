/* --on: the desk's half. The desk schedules and records; its targets only run tasks. */
#ifndef REMOTE_FLEET_H
#define REMOTE_FLEET_H

#include "remote/target.h"
#include "run/tasks.h"

extern const option on_option, remote_binary_option;

typedef struct {
  target far;
  size_t first_device, first_task, task_count;
} member;

/* A zeroed fleet is empty: the run is local. */
typedef struct {
  member *members;
  size_t count;
  double patience;
  arena pool;
} fleet;

/* Checks the options, and reaches no target. Close the fleet even after a failure. */
bool fleet_read(fleet *group, const invocation *call, failure *error);

/* Starts a runner on every target, and lists the tasks for their devices. */
exit_code fleet_assign(fleet *group, const invocation *call, schedule *work, failure *error);

/* Like tasks_run, on all targets at once. */
void fleet_run(fleet *group, const schedule *work, bool wants_samples, const char *dump_root,
               size_t first_row, const run_observer *observer);

void fleet_close(fleet *group);

#endif
