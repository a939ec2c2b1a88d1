/* Takes a round's samples, one iteration at a time; worker/stopping.c says how many. */
#include "worker/sampling.h"

#include "base/clock.h"
#include "execute/buffers.h"
#include "execute/helper_kernels.h"
#include "execute/lifecycle.h"
#include "worker/readings.h"

#include <math.h>
#include <stdlib.h>

/* Bounds on a lead-in, in seconds: long enough to cover a busy host's queueing, and too short to
 * trigger a GPU's watchdog.
 */
static const double shortest_lead_in = 0.2e-3, longest_lead_in = 50e-3;

/* NVIDIA's start stamp comes 5 to 30 us before the first kernel does, unless the device is busy. */
static const double short_kernel = 0.3e-3;

typedef struct {
  execution *run;
  const case_settings *settings;
  validation *check;
  double checking_seconds;
  execution evictor; /* used when the cache is to be cold */
  execution lead_in; /* used when the host cannot queue launches as fast as they run */
  unsigned repeats;
  readings taken;
  double processor_seconds; /* that the latest iteration used */
  stopping_rule rule;
} sampler;

static bool is_cold(const sampler *self) {
  return self->settings->cache == CACHE_COLD;
}

static bool run_once(sampler *self, timing *times) {
  if (is_cold(self) && !evict_cache(&self->evictor, self->run))
    return false;
  double before = processor_seconds();
  bool ran = iterate(self->run, self->repeats, times);
  self->processor_seconds = (processor_seconds() - before) / self->repeats;
  return ran;
}

/* The host's clock, stopped while outputs are verified. */
static double own_clock(const sampler *self) {
  return clock_seconds() - self->checking_seconds;
}

static bool recheck(sampler *self, const timing *times) {
  double start = clock_seconds();
  bool fine = validate_if_changed(self->check, times);
  self->checking_seconds += clock_seconds() - start;
  return fine;
}

/* Repeats would find a warm cache or changed inputs, or hide the very latency being measured. */
static bool can_batch(const sampler *self) {
  const job *plan = self->run->job;
  for (size_t at = 0; at < plan->buffer_count; at++)
    if (role_is_restored(plan->buffers[at].spec.role) || plan->buffers[at].is_refilled)
      return false;
  return self->settings->scope == SCOPE_KERNEL && !is_cold(self) &&
         (plan->work.time == CLS_TIME_KERNELS || plan->work.time == CLS_TIME_QUEUEING);
}

/* A device that waits for each launch shows the host's pace, which varies twofold from moment to
   moment. A CPU is left out: its lead-in would take a core from the host that is queueing. */
static bool needs_lead_in(const sampler *self, const timing *times) {
  bool shows_host = 2 * times->queueing > times->kernel_by_events ||
                    times->kernel_by_events * self->repeats < short_kernel;
  return shows_host && self->run->job->work.time == CLS_TIME_KERNELS && self->taken.by_events &&
         !self->run->session->device->facts.is_cpu;
}

/* Also finds how many launches to queue for each sample. */
static bool warm_up(sampler *self) {
  bool repeats_are_known = !can_batch(self), ran = true;
  double start = own_clock(self), *totals = NULL;
  size_t count = 0;
  timing times = {0};
  while (ran &&
         !(repeats_are_known && is_warm(&self->rule, totals, count, own_clock(self) - start))) {
    ran = run_once(self, &times) && recheck(self, &times);
    *APPEND(totals, count) = times.total;
    if (!repeats_are_known) {
      double each =
          fmin(times.kernel_by_host, self->taken.by_events ? times.kernel_by_events : NAN);
      unsigned before = self->repeats;
      self->repeats = launches_per_sample(before, each);
      repeats_are_known = self->repeats == before;
    }
  }
  free(totals);
  double lead = fmin(longest_lead_in, shortest_lead_in + 2 * times.queueing * self->repeats);
  return ran && (!needs_lead_in(self, &times) || lead_in_prepare(&self->lead_in, self->run, lead));
}

/* Runs the kernels again, all queued before they start. The host's times stay as they were. */
static bool retime_kernels(sampler *self, timing *times) {
  return (!is_cold(self) || evict_cache(&self->evictor, self->run)) &&
         time_kernels_behind(self->run, self->repeats, &self->lead_in, times);
}

static bool record(sampler *self) {
  reading added = {.wait = NAN};
  timing *times = &added.times;
  bool ran = run_once(self, times) && recheck(self, times) &&
             (!self->lead_in.job || retime_kernels(self, times));
  added.ended_at = clock_seconds();
  readings_add(&self->taken, &added);
  return ran;
}

static bool collect(sampler *self, sensors *device_sensors, outcome *result) {
  readings *taken = &self->taken;
  double start = own_clock(self), processor = 0;
  sensors_begin(device_sensors);
  while (!has_enough_samples(&self->rule, taken->seconds, taken->count, own_clock(self) - start)) {
    if (!record(self))
      return false;
    processor += self->processor_seconds;
    sensors_poll(device_sensors, (double)taken->count * self->repeats);
  }
  for (size_t at = 0; at < taken->count; at++)
    taken->period += taken->items[at].times.total / (double)taken->count;
  taken->processor_seconds = processor / (double)taken->count;
  /* Evictions and lead-ins would be charged to the kernel. */
  sensors_end(device_sensors,
              is_cold(self) || self->lead_in.job ? NAN : (double)taken->count * self->repeats,
              result);
  return true;
}

/* Shows that the kernels still write their outputs. It is no sample: overwriting the buffers can
   move their pages, and the next iteration has been seen to take five times as long. */
static bool verify_one_more(sampler *self) {
  timing times;
  return buffers_poison(self->run) && iterate(self->run, self->repeats, &times) &&
         validate_last(self->check, &times);
}

bool take_samples(validation *check, double share, bool by_events, sensors *device_sensors,
                  outcome *result) {
  execution *run = check->run;
  sampler self = {run,          &run->item->settings,
                  check,        .taken = {run, by_events},
                  .repeats = 1, .rule = {&run->item->settings, .share = share}};
  bool done = (!is_cold(&self) || evictor_prepare(&self.evictor, run)) && warm_up(&self) &&
              collect(&self, device_sensors, result) && verify_one_more(&self) &&
              readings_publish(&self.taken, result);
  execution_release(&self.evictor);
  execution_release(&self.lead_in);
  readings_free(&self.taken);
  return done;
}
