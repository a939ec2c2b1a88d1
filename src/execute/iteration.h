/* One iteration, timed phase by phase. */
#ifndef EXECUTE_ITERATION_H
#define EXECUTE_ITERATION_H

#include "execute/execution.h"

/* In seconds, for one repeat. NaN is a phase that the scope lacks, or stamps that make no sense. */
typedef struct {
  double fill, upload, download, read, total;
  double kernel_by_host, kernel_by_events, dispatch;
  double queueing;          /* the part of kernel_by_host that the host spent in queueing */
  float stages[MAX_STAGES]; /* of a chain, by events */
  uint64_t checksum;        /* of the outputs, as the host read them */
} timing;

/* `repeats` is above 1 only in the kernel scope. */
bool iterate(execution *run, unsigned repeats, timing *times);

/* Uploads as an iteration does, and times the kernels by events behind a lead-in: a kernel that
   keeps the device busy while the host queues them. Sets only the times by events. */
bool time_kernels_behind(execution *run, unsigned repeats, execution *lead_in, timing *retimed);

/* Uploads as an iteration does, and then runs the launches one at a time. `seconds` receives a time
   for each of the plan's launches, 0 for an untimed one. */
bool time_launches_apart(execution *run, bool by_events, double *seconds);

/* The sum of an array's words: how the host reads each byte once. */
uint64_t checksum(const void *array, size_t bytes);

/* The same for a buffer's open region, row by row. */
uint64_t checksum_open(const device_buffer *memory);

#endif
