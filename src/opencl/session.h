/* An open device: its context, its one in-order queue, and the programs built so far. */
#ifndef OPENCL_SESSION_H
#define OPENCL_SESSION_H

#include "opencl/device.h"

typedef struct {
  uint64_t key, last_use;
  cl_program program; /* NULL for one that is known not to build */
} kept_program;

enum { KEPT_PROGRAMS = 64 };

typedef struct session {
  struct session *owner; /* or NULL: the session whose context and programs this one borrows */
  const device *device;
  cl_context context;
  cl_command_queue queue;
  kept_program programs[KEPT_PROGRAMS];
  uint64_t uses;
  cl_sampler samplers[2 * CLS_SAMPLER_LINEAR]; /* those that were asked for */
  struct second_session *second;               /* or NULL: see session_on_other_device */
  bool shares_binaries;                        /* a later worker will need what is compiled now */
  /* For the current case, in work-items, or 0: the last group that the driver refused for lack of
     resources, and the lower limit that plans are given because of that. */
  uint64_t refused_group, group_limit;
} session;

/* Close the session even if this fails. */
bool session_open(session *open, const device *target, failure *error);

/* Opens another queue in the owner's context. Close it before the owner, and even if this fails. */
bool session_open_beside(session *open, session *owner, failure *error);

void session_close(session *open);

/* The session owns the sampler. NULL on failure. */
cl_sampler session_sampler(session *open, unsigned sampler, failure *error);

/* Opens the first other device of any platform that `wanted` names: cpu, gpu, an index or part of a
   name. The result lasts until the next call, or until `open` is closed. NULL on failure. */
session *session_on_other_device(session *open, const char *wanted, failure *error);

#endif
