/* Each slot has a thread that takes a frame from the schedule, sleeps until it is due, and runs an
   ordinary iteration on the slot's own queue. So the host's work, the transfers and the kernels of
   different frames overlap as far as the driver lets them.

   Reading a frame's output gives its checksum at no further cost, and that is all that is compared
   while the clock runs. A slot alternates between two data sets, so a frame that was not computed
   leaves an output with the wrong checksum. */
#include "worker/frames.h"

#include "base/clock.h"
#include "base/progress.h"
#include "execute/buffers.h"
#include "worker/frame_schedule.h"
#include "worker/outputs.h"

#include <math.h>
#include <sys/prctl.h>

typedef struct {
  frame_slot *slot;
  frame_schedule *schedule;
  pthread_t thread;
  timing latest;   /* of the slot's last frame */
  bool is_suspect; /* that frame's output is not the one that was verified */
  bool is_repeat;  /* it is the output of the frame before, which had other inputs */
} slot_thread;

/* Sleeps, and does not spin, so that the processor and the device idle as in an application. A long
   wait is cut into parts, or the supervisor would take it for a stalled driver. */
static void wait_until(double due, double timeout) {
  while (clock_seconds() < due) {
    progress(STAGE_RUNNING);
    sleep_until(fmin(due, clock_seconds() + timeout / 2));
  }
}

static bool run_frame(slot_thread *self, frame_ticket ticket) {
  validation *check = &self->slot->check;
  slot_switch_data(self->slot);
  wait_until(ticket.due, check->run->item->settings.timeout);
  reading frame = {.wait = clock_seconds() - ticket.due};
  if (!iterate(check->run, 1, &frame.times))
    return false;
  frame.ended_at = clock_seconds();
  /* Outputs that vary have no one right checksum, so a repeat is all that can be found in them. */
  self->is_repeat = self->slot->sets_differ && frame.times.checksum == self->latest.checksum;
  self->is_suspect = self->is_repeat || !validate_checksum(check, &frame.times);
  self->latest = frame.times;
  frame_schedule_finish(self->schedule, ticket, &frame);
  return !self->is_suspect;
}

static void *run_frames(void *context) {
  slot_thread *self = context;
  prctl(PR_SET_TIMERSLACK, 1UL); /* by default, Linux may end a sleep 50 us late */
  self->latest.checksum = self->slot->check.accepted_checksum;
  for (frame_ticket ticket; frame_schedule_take(self->schedule, &ticket);)
    if (!run_frame(self, ticket))
      frame_schedule_cancel(self->schedule);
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

static bool verify_suspect(const slot_thread *self) {
  validation *check = &self->slot->check;
  if (!self->is_repeat)
    return validate_if_changed(check, &self->latest);
  if (can_verify_timed_output(check) && validate_last(check, &self->latest)) {
    self->slot->sets_differ = false; /* one output is right for both */
    return true;
  }
  report_likely_cause(check->run->job, "a frame gave the output of the frame before it");
  return false;
}

/* Sets *is_whole unless an output changed and so ended the frames early. That output has then been
   verified, and was right. */
static bool run_schedule(slot_set *slots, frame_schedule *schedule, sensors *device_sensors,
                         bool *is_whole) {
  slot_thread threads[MAX_IN_FLIGHT];
  size_t started = start_threads(slots, schedule, threads, run_frames);
  if (started < slots->count)
    frame_schedule_cancel(schedule);
  for (size_t ended = 0;
       frame_schedule_watch(schedule, started, sensors_next_due(device_sensors), &ended);)
    sensors_poll(device_sensors, (double)ended);
  if (!join_threads(slots, threads, started))
    return false;
  *is_whole = !schedule->is_cancelled;
  for (size_t at = 0; at < started; at++)
    if (threads[at].is_suspect && !verify_suspect(&threads[at]))
      break;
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

static bool all_sets_differ(const slot_set *slots) {
  bool differ = true;
  for (size_t at = 0; at < slots->count; at++)
    differ &= slots->items[at].sets_differ;
  return differ;
}

/* Poisons every slot, runs one more frame in all of them at once, and verifies those in full, guard
   bytes included. If the timed frames all had one output, only these show that the device still
   computes, so it then idles before them as it did before the others. */
static bool verify_one_more_each(slot_set *slots) {
  const bench_case *item = &slots->items->item;
  for (size_t at = 0; at < slots->count; at++)
    if (!buffers_poison(&slots->items[at].run))
      return slots_are_sound(slots);
  if (item->rate > 0 && !all_sets_differ(slots))
    wait_until(clock_seconds() + 1 / item->rate, item->settings.timeout);
  slot_thread threads[MAX_IN_FLIGHT];
  size_t started = start_threads(slots, NULL, threads, run_one_frame);
  if (!join_threads(slots, threads, started))
    return false;
  for (size_t at = 0; at < started; at++)
    if (!validate_last(&slots->items[at].check, &threads[at].latest))
      break;
  return slots_are_sound(slots);
}

bool take_frames(slot_set *slots, double share, bool by_events, sensors *device_sensors,
                 outcome *result) {
  readings taken = {&slots->items->run, .by_events = by_events};
  bool done = collect(slots, &taken, share, device_sensors, result) &&
              verify_one_more_each(slots) && readings_publish(&taken, result);
  readings_free(&taken);
  if (done && !all_sets_differ(slots))
    outcome_warn(result, "frames: they cannot be made to differ, so a lost frame could go unseen");
  return done;
}
