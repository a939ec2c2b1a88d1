/* Hands out a round's frames to the threads that run them, and collects their times.

   Frames are numbered as they are handed out. With three in flight:

     | warm-up | timed frames           | 2 more |     The last ones keep the other slots busy
                                                       until the last timed frame has ended.

   Throughput and processor time are taken over a window of their own, from the end of one frame to
   the end of a later one. The slots hold as much unfinished work at either edge, so the window
   covers whole frames' worth of work, however short it is.

   With a rate, frame k is due k / rate after the first, whether or not a slot is free by then. */
#ifndef WORKER_FRAME_SCHEDULE_H
#define WORKER_FRAME_SCHEDULE_H

#include "worker/readings.h"

#include <pthread.h>

typedef struct {
  bool is_timed;
  double due; /* on the host's clock; NaN without a rate */
} frame_ticket;

/* An edge of the window. */
typedef struct {
  size_t ended; /* it comes when this many frames have ended; SIZE_MAX until that is decided */
  bool is_reached;
  double seconds, processor_seconds;
} window_edge;

/* Only these functions touch it while threads run; any thread may call them. */
typedef struct {
  pthread_mutex_t lock;
  pthread_cond_t on_dismissal;
  pthread_t watcher; /* the thread that reads the sensors, whose processor time is left out */
  const bench_case *item;
  stopping_rule rule;
  readings *taken;
  bool is_cancelled;
  size_t started, ended;
  size_t dismissed;               /* threads that were told that there are no more frames */
  size_t first_timed, past_timed; /* frames' numbers; SIZE_MAX until they are decided */
  double origin;                  /* when frame 0 is due */
  double timed_since;
  window_edge opening, closing;
  double *untimed_totals;
  size_t untimed_count;
} frame_schedule;

/* The timed frames are added to `taken`. The calling thread is the watcher. */
void frame_schedule_begin(frame_schedule *self, readings *taken, double share);

/* Returns false when there are no more frames. */
bool frame_schedule_take(frame_schedule *self, frame_ticket *next);
void frame_schedule_finish(frame_schedule *self, frame_ticket ticket, const reading *frame);

/* No further frames are handed out. */
void frame_schedule_cancel(frame_schedule *self);

/* Sleeps until `moment`, and sets how many frames have ended. Returns false, and earlier, once all
   of `thread_count` threads are out of frames. */
bool frame_schedule_watch(frame_schedule *self, size_t thread_count, double moment, size_t *ended);

void frame_schedule_free(frame_schedule *self);

#endif
