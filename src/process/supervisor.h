/* Has the workers of one side on one machine run cases, and replaces a worker whenever it may be
 * damaged. */
#ifndef PROCESS_SUPERVISOR_H
#define PROCESS_SUPERVISOR_H

#include "process/local_worker.h"
#include "process/protocol.h"

/* A run can measure every case under several sets of environment variables, such as two drivers. */
typedef struct {
  const char *name;
  string_list environment; /* NAME=VALUE pairs */
  size_t index;            /* below MOST_SIDES */
} run_side;

/* Set the first group, and leave the rest zero. */
typedef struct {
  const char *library;    /* NULL for the usual ones */
  local_worker local;     /* its `on_idle` serves a target too */
  connection *target;     /* the link to `runner serve` on another machine; NULL for this machine */
  run_side side;          /* may be zero; `local` has its environment too */
  bool forgives_timeouts; /* while tuning, a stall is the candidate's fault, not the device's */

  const device_summary *device;
  const cls_benchmark *last_benchmark; /* NULL while the worker has run nothing */
  unsigned failed_starts, timeouts;    /* each in a row */
  failure last_error;
  pick_history picks; /* on that device */
  bool is_lost;       /* the link to the target has ended */
} supervisor;

/* Lists the machine's devices in a worker, since even that can crash a driver. Free the listing's
   items whatever its code. */
device_listing supervisor_list_devices(supervisor *self);

/* The device on which cases run from now on. */
void supervisor_use_device(supervisor *self, const device_summary *device);

/* Keeps an outcome's timings for later turns on the device, if it has more of them. */
void supervisor_learn_picks(supervisor *self, const pick_history *picks);

/* Returns false, with no outcome, if a signal interrupted the turn or the target is lost. */
bool supervisor_run(supervisor *self, const case_turn *turn, outcome *result);

/* Builds the source of a user's kernel on the device, and describes `entry`, or with "" the only
   kernel. Free the arguments whatever the code. */
kernel_signature supervisor_read_signature(supervisor *self, const bench_case *item,
                                           const char *entry);

/* Whether the device has failed so often that going on would only waste time. */
bool supervisor_has_given_up(const supervisor *self);

/* The next case gets a fresh worker. */
void supervisor_stop_worker(supervisor *self);

#endif
