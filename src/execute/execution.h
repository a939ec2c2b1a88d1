/* A plan made real on a device: its kernels and its buffers. */
#ifndef EXECUTE_EXECUTION_H
#define EXECUTE_EXECUTION_H

#include "memory/memory.h"
#include "plugin/job.h"

typedef struct {
  device_buffer memory;  /* the data, then guard bytes */
  void *master;          /* what was generated, kept apart from anything that a kernel can reach */
  void *other_master;    /* or NULL: the same for the data set that is not in use */
  cl_mem with_red_zones; /* or NULL: the buffer of which `memory` is the middle */
  bool is_generated, is_loaded; /* `master` holds the data; the device does */
} live_buffer;

/* Set `session` and `item`, and leave the rest zero. */
typedef struct {
  session *session;
  const bench_case *item;
  job *job;             /* holds the first error, in `stop` */
  live_buffer *buffers; /* for each of the job's buffers, or NULL */
  cl_kernel *kernels;   /* for each of the job's launches, or NULL */
  bool has_run_before;  /* an earlier turn has checked the kernels' arguments, and their output */
  bool has_prepared_step;
  unsigned poisonings;
  bool is_freshly_poisoned;             /* the next iteration is a checked one */
  cl_event stage_events[MAX_STAGES][2]; /* of each stage's first and last launch, until read */
  double build_seconds;
  text build_log;
} execution;

/* The OpenCL handles that a library's step is given. */
static inline cls_opencl execution_handles(const execution *run) {
  const session *open = run->session;
  return (cls_opencl){open->device->platform_id, open->device->id, open->context, open->queue};
}

#endif
