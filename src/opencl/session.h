/* An open device: its context, its one in-order queue, and the programs built so far. */
#ifndef OPENCL_SESSION_H
#define OPENCL_SESSION_H

#include "opencl/device.h"

typedef struct {
  uint64_t key, last_use;
  cl_program program; /* NULL for one that is known not to build */
} kept_program;

enum { KEPT_PROGRAMS = 64 };

typedef struct {
  const device *device;
  cl_context context;
  cl_command_queue queue;
  kept_program programs[KEPT_PROGRAMS];
  uint64_t uses;
  bool shares_binaries; /* a later worker will need what is compiled now */
  /* For the current case, in work-items, or 0: the last group that the driver refused for lack of
     resources, and the lower limit that plans are given because of that. */
  uint64_t refused_group, group_limit;
} session;

/* Close the session even if this fails. */
bool session_open(session *open, const device *target, failure *error);
void session_close(session *open);

#endif
