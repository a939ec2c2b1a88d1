/* Takes a few readings while a case is sampled, and sums them up. */
#include "sensors/sensors.h"

#include "base/clock.h"
#include "base/progress.h"
#include "sensors/reading.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A reading can take milliseconds, and energy counters move only ten times a second. */
static const double first_delay = 0.05, spacing = 0.25, shortest_energy_window = 0.5;

typedef struct {
  double time, joules, iterations;
} energy_mark;

struct sensors {
  sysfs_sensors *files;
  nvml_sensors *card;
  double next_due;
  double hottest, megahertz_sum, megahertz_count;
  char throttled_by[64];
  energy_mark first, latest;
};

sensors *sensors_open(const device *target) {
  sensors *meters = heap_allocate(1, sizeof *meters);
  meters->files = sysfs_open(target);
  meters->card = nvml_open(target);
  return meters;
}

void sensors_close(sensors *meters) {
  if (!meters)
    return;
  sysfs_close(meters->files);
  nvml_close(meters->card);
  free(meters);
}

static sensor_reading read_now(const sensors *meters) {
  return meters->card ? nvml_read(meters->card) : sysfs_read(meters->files);
}

static void sleep_until(double deadline) {
  while (clock_seconds() < deadline)
    usleep((useconds_t)(1e6 * fmax(0, fmin(0.5, deadline - clock_seconds()))));
}

void sensors_cool_down(sensors *meters, const case_settings *settings, outcome *result) {
  progress(STAGE_HOST);
  sleep_until(clock_seconds() + settings->cooldown_seconds);
  if (settings->cooldown_celsius == 0)
    return;
  double deadline = clock_seconds() + settings->timeout, celsius = read_now(meters).celsius;
  while (celsius > settings->cooldown_celsius && clock_seconds() < deadline) {
    sleep_until(fmin(deadline, clock_seconds() + spacing));
    celsius = read_now(meters).celsius;
  }
  if (isnan(celsius))
    outcome_warn(result, "cooldown: no temperature can be read");
  else if (celsius > settings->cooldown_celsius)
    outcome_warn(result, "cooldown: still %.0fC after %gs", celsius, settings->timeout);
}

void sensors_begin(sensors *meters) {
  *meters = (sensors){meters->files, meters->card, .next_due = clock_seconds() + first_delay,
                      .hottest = NAN};
}

static void take_reading(sensors *meters, double iterations, bool with_energy) {
  sensor_reading now = read_now(meters);
  meters->hottest = fmax(meters->hottest, now.celsius);
  if (now.megahertz > 0) {
    meters->megahertz_sum += now.megahertz;
    meters->megahertz_count++;
  }
  if (now.throttled_by[0])
    memcpy(meters->throttled_by, now.throttled_by, sizeof meters->throttled_by);
  if (with_energy) {
    double joules = meters->card ? nvml_energy(meters->card) : sysfs_energy(meters->files);
    meters->latest = (energy_mark){clock_seconds(), joules, iterations};
    if (meters->first.time == 0)
      meters->first = meters->latest;
  }
  meters->next_due = clock_seconds() + spacing;
}

void sensors_poll(sensors *meters, double iterations) {
  if (clock_seconds() >= meters->next_due)
    take_reading(meters, iterations, true);
}

void sensors_end(sensors *meters, double iterations, outcome *result) {
  take_reading(meters, iterations, meters->first.time != 0);
  conditions *sensed = &result->found.sensed;
  sensed->temperature_c = meters->hottest;
  sensed->gpu_mhz = meters->megahertz_count ? meters->megahertz_sum / meters->megahertz_count : NAN;
  double joules = meters->latest.joules - meters->first.joules;
  if (meters->latest.time - meters->first.time >= shortest_energy_window && joules > 0)
    sensed->energy_j = joules / (meters->latest.iterations - meters->first.iterations);
  text pairs = {0};
  sysfs_add_governors(meters->files, &pairs);
  snprintf(sensed->governors, sizeof sensed->governors, "%s", text_string(&pairs));
  text_free(&pairs);
  if (meters->throttled_by[0])
    outcome_warn(result, "throttled: %s", meters->throttled_by);
}
