/* Each slot has a thread that takes a frame from the schedule, sleeps until it is due, and runs an
   ordinary iteration on the slot's own queue. So the host's work, the transfers and the kernels of
   different frames overlap as far as the driver lets them.

   Reading a frame's output gives its checksum at no further cost, and that is all that is compared
   while the clock runs. */
#include "worker/frames.h"

#include "base/clock.h"
#include "base/progress.h"
#include "execute/buffers.h"
#include "worker/frame_schedule.h"

#include <math.h>
#include <sys/prctl.h>

/* How often the worker's own thread looks at the sensors, and for the end of the frames. */
static const double watching_period = 20e-3;

typedef struct {
  frame_slot *slot;
  frame_schedule *schedule;
  pthread_t thread;
  atomic_bool has_ended;
  timing latest;   /* of the slot's last frame */
  bool is_suspect; /* that frame's output is not the one that was verified */
} slot_thread;

/* Sleeps, and does not spin, so that the processor and the device idle as in an application. A long
   wait is cut into parts, or the supervisor would take it for a stalled driver. */
static void wait_until(double due, double timeout) {
  for (double now = clock_seconds(); now < due; now = clock_seconds()) {
    progress(STAGE_RUNNING);
    sleep_until(fmin(due, now + timeout / 2));
  }
}

static bool run_frame(slot_thread *self, frame_ticket ticket, double *previous_end) {
  validation *check = &self->slot->check;
  wait_until(ticket.due, check->run->item->settings.timeout);
  reading frame = {.wait = clock_seconds() - ticket.due};
  if (!iterate(check->run, 1, &frame.times))
    return false;
  frame.ended_at = clock_seconds();
  frame.cycle = frame.ended_at - *previous_end;
  *previous_end = frame.ended_at;
  self->latest = frame.times;
  self->is_suspect = !validate_checksum(check, &frame.times);
  frame_schedule_finish(self->schedule, ticket, &frame);
  return !self->is_suspect;
}

static void *run_frames(void *context) {
  slot_thread *self = context;
  prctl(PR_SET_TIMERSLACK, 1UL); /* by default, Linux may end a sleep 50 us late */
  double previous_end = clock_seconds();
  for (frame_ticket ticket; frame_schedule_take(self->schedule, &ticket);)
    if (!run_frame(self, ticket, &previous_end))
      frame_schedule_cancel(self->schedule);
  self->has_ended = true;
  return NULL;
}

static void *run_one_frame(void *context) {
  slot_thread *self = context;
  iterate(&self->slot->run, 1, &self->latest);
  return NULL;
}

/* Returns how many have started. */
static size_t start_threads(slot_set *slots, frame_schedule *schedule, slot_thread *threads,
                            void *(*body)(void *)) {
  for (size_t at = 0; at < slots->count; at++) {
    threads[at] = (slot_thread){.slot = &slots->items[at], .schedule = schedule};
    if (pthread_create(&threads[at].thread, NULL, body, &threads[at]) != 0)
      return at;
  }
  return slots->count;
}

static bool join_threads(slot_set *slots, slot_thread *threads, size_t started) {
  for (size_t at = 0; at < started; at++)
    pthread_join(threads[at].thread, NULL);
  if (started < slots->count)
    fail(&slots->items->run.job->stop, "cannot start a thread for each frame in flight");
  return slots_are_sound(slots);
}

/* Sets *is_whole unless an output changed and so ended the frames early. That output has then been
   verified, and was right. */
static bool run_schedule(slot_set *slots, frame_schedule *schedule, sensors *device_sensors,
                         bool *is_whole) {
  slot_thread threads[MAX_IN_FLIGHT];
  size_t started = start_threads(slots, schedule, threads, run_frames);
  if (started < slots->count)
    frame_schedule_cancel(schedule);
  for (size_t at = 0; at < started; at++) {
    while (!threads[at].has_ended) {
      sleep_until(clock_seconds() + watching_period);
      sensors_poll(device_sensors, (double)frame_schedule_ended(schedule));
    }
  }
  if (!join_threads(slots, threads, started))
    return false;
  *is_whole = !schedule->is_cancelled;
  for (size_t at = 0; at < started; at++)
    if (threads[at].is_suspect)
      validate_if_changed(&threads[at].slot->check, &threads[at].latest);
  return slots_are_sound(slots);
}

/* The frames start again after each slot whose output turns out to vary and still be right. */
static bool collect(slot_set *slots, readings *taken, double share, sensors *device_sensors,
                    outcome *result) {
  bool is_sound = true;
  for (bool is_whole = false; is_sound && !is_whole;) {
    readings_free(taken);
    frame_schedule schedule;
    sensors_begin(device_sensors);
    frame_schedule_begin(&schedule, taken, share);
    is_sound = run_schedule(slots, &schedule, device_sensors, &is_whole);
    sensors_end(device_sensors, (double)schedule.ended, result);
    frame_schedule_free(&schedule);
  }
  return is_sound;
}

/* A slot's output is the same in every frame, so one that is read too early could be an earlier
   frame's. To rule that out, all slots are poisoned, run together once more, and verified. */
static bool verify_one_more_each(slot_set *slots) {
  for (size_t at = 0; at < slots->count; at++)
    if (!buffers_poison(&slots->items[at].run))
      return slots_are_sound(slots);
  slot_thread threads[MAX_IN_FLIGHT];
  size_t started = start_threads(slots, NULL, threads, run_one_frame);
  if (!join_threads(slots, threads, started))
    return false;
  for (size_t at = 0; at < started; at++)
    validate_last(&slots->items[at].check, &threads[at].latest);
  return slots_are_sound(slots);
}

bool take_frames(slot_set *slots, double share, bool by_events, sensors *device_sensors,
                 outcome *result) {
  readings taken = {&slots->items->run, .by_events = by_events};
  bool done = collect(slots, &taken, share, device_sensors, result) &&
              verify_one_more_each(slots) && readings_publish(&taken, result);
  readings_free(&taken);
  return done;
}
