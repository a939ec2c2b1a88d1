/* What a run has to do: its cases on its devices, in the order of the rows. */
#ifndef RUN_SCHEDULE_H
#define RUN_SCHEDULE_H

#include "cli/command.h"
#include "opencl/device.h"
#include "results/row.h"
#include "suite/suite.h"

extern const option shard_option;

typedef struct {
  size_t device, item;
} task;

typedef struct {
  suite_set *suites;
  device_list devices;
  const char **hosts;        /* for each device, the target of --on that has it, or NULL */
  size_t shard, shard_count; /* the shard counts from 0 */
  task *tasks;               /* device by device */
  size_t count;
} schedule;

/* Reads the suites, and needs no device. Free the schedule even after a failure. */
bool schedule_read(schedule *work, const invocation *call, failure *error);

/* Finds this machine's devices, and lists the tasks. */
bool schedule_assign(schedule *work, const invocation *call, failure *error);

/* Adds one machine's devices, and tasks for those of them that are selected. */
bool schedule_add_machine(schedule *work, const invocation *call, const device_list *found,
                          const char *host, failure *error);

/* The cells of a task's row that are known before it runs. */
void schedule_describe(const schedule *work, size_t index, row *record, arena *pool);

/* One past the last task on the device of task `first`. */
size_t schedule_device_end(const schedule *work, size_t first);

void schedule_free(schedule *work);

#endif
