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
                           .origin = clock_seconds()};
  pthread_mutex_init(&self->lock, NULL);
}

/* Even with `warmup: 0`, each slot first runs one frame, to fill the pipeline. */
static void end_warm_up_if_due(frame_schedule *self, double now) {
  const bench_case *item = self->item;
  if (self->started < item->in_flight ||
      !is_warm(&self->rule, self->untimed_totals, self->untimed_count, now - self->origin))
    return;
  self->first_timed = self->started;
  self->timed_since = now;
  self->processor_since = processor_seconds();
  /* A slow first frame must not make the timed ones late. */
  if (item->rate > 0)
    self->origin = fmax(self->origin, now - (double)self->started / item->rate);
}

static void end_sampling_if_due(frame_schedule *self, double now) {
  size_t count = self->started - self->first_timed;
  if (!has_enough_frames(&self->rule, self->item, count, now - self->timed_since))
    return;
  self->past_timed = self->started;
  self->taken->processor_seconds = (processor_seconds() - self->processor_since) / (double)count;
}

bool frame_schedule_take(frame_schedule *self, frame_ticket *next) {
  const bench_case *item = self->item;
  pthread_mutex_lock(&self->lock);
  if (self->first_timed == SIZE_MAX)
    end_warm_up_if_due(self, clock_seconds());
  else if (self->past_timed == SIZE_MAX)
    end_sampling_if_due(self, clock_seconds());
  size_t number = self->started++;
  *next = (frame_ticket){number >= self->first_timed && number<self->past_timed, item->rate> 0
                             ? self->origin + (double)number / item->rate
                             : NAN};
  bool goes_on = !self->is_cancelled &&
                 (number < self->past_timed || number - self->past_timed < item->in_flight - 1);
  pthread_mutex_unlock(&self->lock);
  return goes_on;
}

void frame_schedule_finish(frame_schedule *self, frame_ticket ticket, const reading *frame) {
  pthread_mutex_lock(&self->lock);
  self->ended++;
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

size_t frame_schedule_ended(frame_schedule *self) {
  pthread_mutex_lock(&self->lock);
  size_t ended = self->ended;
  pthread_mutex_unlock(&self->lock);
  return ended;
}

void frame_schedule_free(frame_schedule *self) {
  pthread_mutex_destroy(&self->lock);
  free(self->untimed_totals);
}
