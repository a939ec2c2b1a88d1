/* What a run has to do: its cases on its devices, in the order of the rows. */
#ifndef RUN_SCHEDULE_H
#define RUN_SCHEDULE_H

#include "process/supervisor.h"
#include "remote/fleet.h"
#include "run/model_sizes.h"
#include "run/options.h"
#include "run/sides.h"

/* This machine or a target of --on, as one side sees it: each side has its own workers and devices.
 */
typedef struct {
  target *remote; /* NULL for this machine */
  supervisor workers;
  device_listing devices;
} machine;

/* A case on a device: one row. */
typedef struct {
  machine *owner;
  const device_summary *device;
  size_t item;                           /* the case's index in the suites */
  const device_summary *baseline_device; /* of the first side, which `device` takes turns with */
  const char *earlier_tuning;            /* or NULL: see resumed_knobs */
} task;

typedef struct {
  const run_options *options;
  const registry *known;
  suite_set *suites;
  model_sizes models;
  size_t shard, shard_count; /* the shard counts from 0 */
  int bundle;
  fleet targets;
  side_list sides;
  const char *tags;
  machine *machines; /* target by target, and within that side by side */
  size_t machine_count;
  task *tasks; /* by target, then by device, then by case, and last by side */
  size_t count;
  arena pool; /* for the tasks' strings */
} schedule;

/* Reads the suites, and needs no device. Free the schedule even after a failure. */
bool schedule_read(schedule *work, const run_options *options, const registry *known,
                   failure *error);

/* Reaches each machine, lists its devices, and lists the tasks for those that are selected. */
exit_code schedule_assign(schedule *work, failure *error);

/* The cells of a task's row that are known before it runs. `host` is set only for a target. */
void schedule_describe(const schedule *work, size_t index, row *record, arena *pool);

/* One past the last task on the device of task `first`, or on its counterparts on other sides. */
size_t schedule_device_end(const schedule *work, size_t first);

void schedule_free(schedule *work);

#endif
