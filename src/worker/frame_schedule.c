/* Decides, as each frame is handed out, whether warm-up or sampling has just ended. */
#include "worker/frame_schedule.h"

#include "base/clock.h"

#include <math.h>
#include <stdlib.h>

void frame_schedule_begin(frame_schedule *self, readings *taken, double share) {
  const bench_case *item = taken->run->item;
  *self = (frame_schedule){.item = item,
                           .rule = {&item->settings, .share = share},
                           .taken = taken,
                           .first_timed = SIZE_MAX,
                           .past_timed = SIZE_MAX,
                           .opening.ended = SIZE_MAX,
                           .closing.ended = SIZE_MAX,
                           .watcher = pthread_self(),
                           .origin = clock_seconds()};
  pthread_mutex_init(&self->lock, NULL);
  pthread_condattr_t attributes;
  pthread_condattr_init(&attributes);
  pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
  pthread_cond_init(&self->on_dismissal, &attributes);
  pthread_condattr_destroy(&attributes);
}

/* Even with `warmup: 0`, each slot first runs one frame, to fill the pipeline. */
static void end_warm_up_if_due(frame_schedule *self, double now) {
  const bench_case *item = self->item;
  if (self->started < item->in_flight ||
      !is_warm(&self->rule, self->untimed_totals, self->untimed_count, now - self->origin))
    return;
  self->opening.ended = self->first_timed = self->started;
  self->timed_since = now;
  /* A slow first frame must not make the timed ones late. */
  if (item->rate > 0)
    self->origin = fmax(self->origin, now - (double)self->started / item->rate);
}

static void end_sampling_if_due(frame_schedule *self, double now) {
  size_t count = self->started - self->first_timed;
  if (!has_enough_frames(&self->rule, self->item, count, now - self->timed_since))
    return;
  self->past_timed = self->started;
  /* Slots that run back to back may end their frames in bursts, of one frame each. */
  size_t burst = self->item->rate > 0 ? 1 : self->item->in_flight;
  self->closing.ended = self->first_timed + (size_t)cls_round_up(count, burst);
}

/* Returns whether the edge has been reached just now. */
static bool reach_edge(const frame_schedule *self, window_edge *edge) {
  if (edge->is_reached || edge->ended != self->ended)
    return false;
  double watching = thread_seconds(self->watcher);
  *edge = (window_edge){edge->ended, true, clock_seconds(), processor_seconds() - watching};
  return true;
}

static void follow_window(frame_schedule *self) {
  const window_edge *from = &self->opening, *to = &self->closing;
  reach_edge(self, &self->opening);
  if (!reach_edge(self, &self->closing))
    return;
  double frames = (double)(to->ended - from->ended);
  self->taken->period = (to->seconds - from->seconds) / frames;
  self->taken->processor_seconds =
      fmax(0, to->processor_seconds - from->processor_seconds) / frames;
}

/* While the last frame of the window runs, every other slot must have one too. */
static bool has_frame(const frame_schedule *self, size_t number) {
  size_t needed = self->closing.ended;
  return !self->is_cancelled && (needed == SIZE_MAX || number < needed + self->item->in_flight - 1);
}

bool frame_schedule_take(frame_schedule *self, frame_ticket *next) {
  double rate = self->item->rate;
  pthread_mutex_lock(&self->lock);
  if (self->first_timed == SIZE_MAX)
    end_warm_up_if_due(self, clock_seconds());
  else if (self->past_timed == SIZE_MAX)
    end_sampling_if_due(self, clock_seconds());
  follow_window(self);
  size_t number = self->started++;
  next->is_timed = self->first_timed <= number && number < self->past_timed;
  next->due = rate > 0 ? self->origin + (double)number / rate : NAN;
  bool goes_on = has_frame(self, number);
  if (!goes_on) {
    self->dismissed++;
    pthread_cond_signal(&self->on_dismissal);
  }
  pthread_mutex_unlock(&self->lock);
  return goes_on;
}

void frame_schedule_finish(frame_schedule *self, frame_ticket ticket, const reading *frame) {
  pthread_mutex_lock(&self->lock);
  self->ended++;
  follow_window(self);
  if (ticket.is_timed)
    readings_add(self->taken, frame);
  else
    *APPEND(self->untimed_totals, self->untimed_count) = frame->times.total;
  pthread_mutex_unlock(&self->lock);
}

void frame_schedule_cancel(frame_schedule *self) {
  pthread_mutex_lock(&self->lock);
  self->is_cancelled = true;
  pthread_mutex_unlock(&self->lock);
}

bool frame_schedule_watch(frame_schedule *self, size_t thread_count, double moment, size_t *ended) {
  struct timespec until = moment_as_timespec(moment);
  pthread_mutex_lock(&self->lock);
  while (self->dismissed < thread_count &&
         pthread_cond_timedwait(&self->on_dismissal, &self->lock, &until) == 0)
    continue;
  bool goes_on = self->dismissed < thread_count;
  *ended = self->ended;
  pthread_mutex_unlock(&self->lock);
  return goes_on;
}

void frame_schedule_free(frame_schedule *self) {
  pthread_cond_destroy(&self->on_dismissal);
  pthread_mutex_destroy(&self->lock);
  free(self->untimed_totals);
}
