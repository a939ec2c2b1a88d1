/* Runs cases in a worker process, which it replaces whenever that may be damaged. */
#ifndef PROCESS_SUPERVISOR_H
#define PROCESS_SUPERVISOR_H

#include "opencl/device.h"
#include "process/child.h"
#include "process/outcome.h"

/* Set the first four, and leave the rest zero. */
typedef struct {
  const char *library;
  const device *device;
  size_t device_index;
  const char *dump_root; /* or NULL */
  child worker;
  const cls_benchmark *last_benchmark;
  unsigned failed_starts, timeouts; /* each in a row */
  failure last_error;
} supervisor;

/* The case may point only at what existed before the first call. A `dump_row` of 0 dumps nothing.
   Returns false, with no outcome, when a signal interrupted it. */
bool supervisor_run(supervisor *self, const bench_case *item, size_t dump_row, outcome *result);

/* Whether the device has failed so often that going on would only waste time. */
bool supervisor_has_given_up(const supervisor *self);

/* Ends the worker. The next case gets a fresh one. */
void supervisor_rest(supervisor *self);

#endif
