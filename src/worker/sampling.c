/* Decides how often to iterate. Both clocks are kept for every sample, so that the host's can take
   over afterwards. */
#include "worker/sampling.h"

#include "base/clock.h"
#include "base/statistics.h"
#include "execute/buffers.h"
#include "execute/helper_kernels.h"
#include "execute/lifecycle.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_SLOW = 3, FEWEST = 10, MOST_AUTOMATIC = 200000, MOST_REPEATS = 1024 };

/* Far above any timer's tick, and the cost of waiting for the queue. */
static const double shortest_batch = 0.5e-3;

/* Far below any watchdog's patience. */
static const double longest_lead_in = 50e-3;

typedef struct {
  timing times;
  double ended_at;
} reading;

typedef struct {
  execution *run;
  const case_settings *settings;
  validation *check;
  double checking_seconds;
  execution evictor; /* used when the cache is to be cold */
  execution lead_in; /* used when the host cannot queue launches as fast as they run */
  bool by_events;
  unsigned repeats;
  reading *readings;
  size_t count, next_look;
} sampler;

static bool is_cold(const sampler *self) {
  return self->settings->cache == CACHE_COLD;
}

static bool run_once(sampler *self, timing *times) {
  return (!is_cold(self) || evict_cache(&self->evictor, self->run)) &&
         iterate(self->run, self->repeats, times);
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
    if (plan->buffers[at].spec.role == CLS_IN_OUT)
      return false;
  return self->settings->scope == SCOPE_KERNEL && !is_cold(self) &&
         (plan->work.time == CLS_TIME_KERNELS || plan->work.time == CLS_TIME_QUEUEING);
}

/* Lengthens a batch that was too short, and tells whether it did. */
static bool lengthen_batch(sampler *self, const timing *times) {
  double each = fmin(times->kernel_by_host, self->by_events ? times->kernel_by_events : NAN);
  if (each * self->repeats >= shortest_batch || self->repeats >= MOST_REPEATS)
    return false;
  self->repeats = (unsigned)fmin(MOST_REPEATS, ceil(1.25 * shortest_batch / fmax(each, 2e-6)) +
                                                   self->repeats / 2.0);
  return true;
}

/* A device that waits for each launch shows the host's pace, which varies twofold from moment to
   moment. A CPU is left out: its lead-in would take a core from the host that is queueing. */
static bool needs_lead_in(const sampler *self, const timing *times) {
  return can_batch(self) && self->run->job->work.time == CLS_TIME_KERNELS && self->by_events &&
         !self->run->session->device->facts.is_cpu && 2 * times->queueing > times->kernel_by_events;
}

/* Automatic warm-up lasts while iterations still get faster, within a fifth of the time allowed. */
static bool warm_up(sampler *self) {
  int wanted = self->settings->warmup;
  bool has_batch_size = !can_batch(self), is_warm = wanted == 0;
  double deadline = own_clock(self) + self->settings->max_time / 5, previous = INFINITY;
  timing times = {0};
  for (int done = 1; !has_batch_size || !is_warm; done++) {
    if (!run_once(self, &times) || !recheck(self, &times))
      return false;
    has_batch_size = has_batch_size || !lengthen_batch(self, &times);
    is_warm = wanted == COUNT_AUTO ? times.total > 0.97 * previous || own_clock(self) > deadline
                                   : done >= wanted;
    previous = times.total;
  }
  return !needs_lead_in(self, &times) ||
         lead_in_prepare(&self->lead_in, self->run,
                         fmin(longest_lead_in, 2 * times.queueing * self->repeats));
}

/* Runs the batch again, all queued before it starts. The host's times stay those of the first. */
static bool retime_kernels(sampler *self, timing *times) {
  timing held;
  if (!lead_in_enqueue(&self->lead_in, self->run) || !iterate(self->run, self->repeats, &held))
    return false;
  times->kernel_by_events = held.kernel_by_events;
  return true;
}

static bool record(sampler *self) {
  reading *added = APPEND(self->readings, self->count);
  bool ran =
      run_once(self, &added->times) && (!self->lead_in.job || retime_kernels(self, &added->times));
  added->ended_at = clock_seconds();
  return ran;
}

static bool has_usable_stamps(const sampler *self) {
  for (size_t at = 0; at < self->count; at++)
    if (!(self->readings[at].times.kernel_by_events > 0))
      return false;
  return true;
}

static interval median_of(const sampler *self, size_t first, size_t count, bool of_total) {
  double *values = heap_allocate(count, sizeof *values);
  bool by_events = self->by_events && has_usable_stamps(self);
  for (size_t at = 0; at < count; at++) {
    const timing *times = &self->readings[first + at].times;
    double seconds = headline_seconds(self->run, times, by_events);
    values[at] = of_total || isnan(seconds) ? times->total : seconds;
  }
  sort_numbers(values, count);
  interval found = median_interval(values, count);
  free(values);
  return found;
}

static bool is_narrow(interval found, double noise) {
  return found.high - found.low <= 2 * noise * found.middle;
}

/* Whether one more sample, the checked one, completes the case. */
static bool has_enough(sampler *self, double elapsed) {
  size_t count = self->count + 1;
  if (self->settings->iterations != COUNT_AUTO)
    return count >= (size_t)self->settings->iterations;
  if (count >= MOST_AUTOMATIC || (count >= FEWEST_SLOW && elapsed >= self->settings->max_time))
    return true;
  if (self->count < self->next_look)
    return false;
  self->next_look = count + count / 8; /* looking at every sample would cost quadratic time */
  return is_narrow(median_of(self, 0, self->count, false), self->settings->noise) &&
         is_narrow(median_of(self, 0, self->count, true), self->settings->noise);
}

/* The first third of the samples against the last. */
static void note_drift(const sampler *self, outcome *result) {
  size_t third = self->count / 3;
  if (third < FEWEST)
    return;
  interval early = median_of(self, 0, third, false);
  interval late = median_of(self, self->count - third, third, false);
  if (late.low > 1.05 * early.high || early.low > 1.05 * late.high)
    outcome_warn(result, "drift: time %+.0f%%", 100 * (late.middle / early.middle - 1));
}

static bool publish(sampler *self, outcome *result) {
  if (self->by_events && !has_usable_stamps(self)) {
    self->by_events = false;
    outcome_warn(result, "event stamps were unset or impossible, so the host's clock was used");
  }
  job *plan = self->run->job;
  if (plan->work.time == CLS_TIME_DISPATCH && !self->by_events)
    return job_skip(plan, "the time until a launch starts needs the device's event stamps");
  result->samples = heap_allocate(self->count, sizeof *result->samples);
  for (size_t at = 0; at < self->count; at++) {
    const timing *times = &self->readings[at].times;
    double value = headline_value(plan, headline_seconds(self->run, times, self->by_events));
    bool may_be_zero = plan->work.time == CLS_TIME_DISPATCH; /* within one tick of the timer */
    if (!isfinite(value) || value < 0 || (value == 0 && !may_be_zero))
      return fail(&plan->stop, "the time or the count of work gives no figure");
    double kernel = self->by_events ? times->kernel_by_events : times->kernel_by_host;
    result->samples[at] = (sample){
        self->readings[at].ended_at,
        {value, times->fill, times->upload, kernel, times->download, times->read, times->total}};
  }
  result->found.sample_count = self->count;
  result->found.by_events = self->by_events;
  note_drift(self, result);
  return true;
}

static bool collect(sampler *self, sensors *device_sensors, outcome *result) {
  double start = own_clock(self);
  sensors_begin(device_sensors);
  while (!has_enough(self, own_clock(self) - start)) {
    if (!record(self) || !recheck(self, &self->readings[self->count - 1].times))
      return false;
    sensors_poll(device_sensors, (double)self->count * self->repeats);
  }
  /* Evictions and lead-ins would be charged to the kernel. */
  sensors_end(device_sensors,
              is_cold(self) || self->lead_in.job ? NAN : (double)self->count * self->repeats,
              result);
  return buffers_poison(self->run) && record(self);
}

bool take_samples(validation *check, bool by_events, sensors *device_sensors, outcome *result) {
  execution *run = check->run;
  sampler self = {run,          &run->item->settings, check, .by_events = by_events,
                  .repeats = 1, .next_look = FEWEST};
  bool done = (!is_cold(&self) || evictor_prepare(&self.evictor, run)) && warm_up(&self) &&
              collect(&self, device_sensors, result) &&
              validate_last(check, &self.readings[self.count - 1].times) && publish(&self, result);
  execution_release(&self.evictor);
  execution_release(&self.lead_in);
  free(self.readings);
  return done;
}
