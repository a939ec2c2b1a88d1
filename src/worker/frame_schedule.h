/* Hands out a round's frames to the threads that run them, and collects their times.

   Frames are numbered as they are handed out. With three in flight:

     | warm-up | timed frames           | 2 more |     The last ones keep the other slots busy
                                                       until the last timed frame has ended.

   With a rate, frame k is due k / rate after the first, whether or not a slot is free by then. */
#ifndef WORKER_FRAME_SCHEDULE_H
#define WORKER_FRAME_SCHEDULE_H

#include "worker/readings.h"

#include <pthread.h>

typedef struct {
  bool is_timed;
  double due; /* on the host's clock; NaN without a rate */
} frame_ticket;

/* Only these functions touch it while threads run; any thread may call them. */
typedef struct {
  pthread_mutex_t lock;
  const bench_case *item;
  stopping_rule rule;
  readings *taken;
  bool is_cancelled;
  size_t started, ended;
  size_t first_timed, past_timed; /* frames' numbers; SIZE_MAX until they are decided */
  double origin;                  /* when frame 0 is due */
  double timed_since, processor_since;
  double *untimed_totals;
  size_t untimed_count;
} frame_schedule;

/* The timed frames are added to `taken`. */
void frame_schedule_begin(frame_schedule *self, readings *taken, double share);

/* Returns false when there are no more frames. */
bool frame_schedule_take(frame_schedule *self, frame_ticket *next);
void frame_schedule_finish(frame_schedule *self, frame_ticket ticket, const reading *frame);

/* No further frames are handed out. */
void frame_schedule_cancel(frame_schedule *self);

size_t frame_schedule_ended(frame_schedule *self);

void frame_schedule_free(frame_schedule *self);

#endif
