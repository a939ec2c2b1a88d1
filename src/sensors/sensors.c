/* Takes a few readings while a case is sampled, and reports their maximum or mean. */
#include "sensors/sensors.h"

#include "base/clock.h"
#include "base/progress.h"
#include "sensors/reading.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A reading can take milliseconds, and NVML's energy counter moves only ten times a second. */
static const double first_delay = 0.05, spacing = 0.25, shortest_nvml_window = 0.2;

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
  sensors *all = heap_allocate(1, sizeof *all);
  all->files = sysfs_open(target);
  all->card = nvml_open(target);
  return all;
}

void sensors_close(sensors *all) {
  if (!all)
    return;
  sysfs_close(all->files);
  nvml_close(all->card);
  free(all);
}

static sensor_reading read_now(const sensors *all) {
  return all->card ? nvml_read(all->card) : sysfs_read(all->files);
}

void sensors_cool_down(sensors *all, const case_settings *settings, outcome *result) {
  progress(STAGE_HOST);
  sleep_until(clock_seconds() + settings->cooldown_seconds);
  if (settings->cooldown_celsius == 0)
    return;
  double deadline = clock_seconds() + settings->timeout, celsius = read_now(all).celsius;
  while (celsius > settings->cooldown_celsius && clock_seconds() < deadline) {
    sleep_until(fmin(deadline, clock_seconds() + spacing));
    celsius = read_now(all).celsius;
  }
  if (isnan(celsius))
    outcome_warn(result, "cooldown: no temperature can be read");
  else if (celsius > settings->cooldown_celsius)
    outcome_warn(result, "cooldown: still %.0fC after %gs", celsius, settings->timeout);
}

void sensors_begin(sensors *all) {
  *all =
      (sensors){all->files, all->card, .next_due = clock_seconds() + first_delay, .hottest = NAN};
  if (!all->card)
    all->first = (energy_mark){clock_seconds(), sysfs_energy(all->files), 0};
}

static void take_reading(sensors *all, double iterations, bool with_energy) {
  sensor_reading now = read_now(all);
  all->hottest = fmax(all->hottest, now.celsius);
  if (now.megahertz > 0) {
    all->megahertz_sum += now.megahertz;
    all->megahertz_count++;
  }
  if (now.throttled_by[0])
    memcpy(all->throttled_by, now.throttled_by, sizeof all->throttled_by);
  if (with_energy) {
    double joules = all->card ? nvml_energy(all->card) : sysfs_energy(all->files);
    all->latest = (energy_mark){clock_seconds(), joules, iterations};
    if (all->first.time == 0)
      all->first = all->latest;
  }
  all->next_due = clock_seconds() + spacing;
}

void sensors_poll(sensors *all, double iterations) {
  if (clock_seconds() >= all->next_due)
    take_reading(all, iterations, true);
}

double sensors_next_due(const sensors *all) {
  return all->next_due;
}

void sensors_end(sensors *all, double iterations, outcome *result) {
  take_reading(all, iterations, all->first.time != 0);
  conditions *sensed = &result->sensed;
  sensed->temperature_c = all->hottest;
  sensed->gpu_mhz = all->megahertz_count ? all->megahertz_sum / all->megahertz_count : NAN;
  double joules = all->latest.joules - all->first.joules;
  double seconds = all->latest.time - all->first.time,
         counted = all->latest.iterations - all->first.iterations;
  if (joules > 0 && counted > 0 && (!all->card || seconds >= shortest_nvml_window)) {
    sensed->energy_j = joules / counted;
    sensed->energy_seconds = seconds;
  }
  text pairs = {0};
  sysfs_add_governors(all->files, &pairs);
  snprintf(sensed->governors, sizeof sensed->governors, "%s", text_string(&pairs));
  text_free(&pairs);
  if (all->throttled_by[0])
    outcome_warn(result, "throttled: %s", all->throttled_by);
}
