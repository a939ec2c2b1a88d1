/* Chooses between levels and a ramp, and holds the change against the noise and the host. */
#include "analysis/trend/change.h"

#include "analysis/trend/fit.h"
#include "base/statistics.h"

#include <math.h>

/* A change must be this many standard errors. The best of all possible dates is tested, on two
   figures, so the usual 2 would flag most steady cases. */
static const double least_score = 3.6;

/* In variances: what a ramp pays for the freedom to choose its start. */
static const double late_ramp_cost = 10;

/* A shorter level is a passing disturbance, and later runs are not held against it. */
enum { LASTING_RUNS = 3 };

typedef struct {
  speed_series raw;
  const double *speeds, *host_speeds; /* without spikes */
  double noise, host_noise;
  double least_gain; /* in a sum of squares, for a change to be more than noise */
  double least_size;
  level_fit levels;
  double means[MOST_LEVELS];
} analysis;

/* Whether the change passes the threshold even if all of the host's change caused part of it. */
static bool outlasts_host(const analysis *self, double size, double host_size) {
  return fabs(size) - (size * host_size > 0 ? fabs(host_size) : 0) > self->least_size;
}

static size_t length_of(const analysis *self, size_t level) {
  return self->levels.starts[level + 1] - self->levels.starts[level];
}

/* The variance of the difference between a level and the latest one, for a noise of 1. */
static double relative_variance(const analysis *self, size_t level) {
  return 1 / (double)length_of(self, level) + 1 / (double)length_of(self, self->levels.count - 1);
}

/* The host's change from a level to the latest; 0 if that is within the probe's noise. */
static double host_change(const analysis *self, size_t level) {
  if (!self->host_speeds)
    return 0;
  const size_t *starts = self->levels.starts, last = self->levels.count - 1;
  double size = mean_between(self->host_speeds, starts[last], starts[last + 1]) -
                mean_between(self->host_speeds, starts[level], starts[level + 1]);
  return fabs(size) > 3 * self->host_noise * sqrt(relative_variance(self, level)) ? size : 0;
}

/* The earlier level from which the latest has moved furthest in a direction (-1 for slower), or
   the latest itself if there is none. */
static size_t reference_level(const analysis *self, double direction, change *found) {
  size_t last = self->levels.count - 1, best = last;
  for (size_t level = 0; level < last; level++) {
    double size = self->means[last] - self->means[level];
    if ((level > 0 && length_of(self, level) < LASTING_RUNS) ||
        direction * size <= self->least_size ||
        size * size <= self->least_gain * relative_variance(self, level))
      continue;
    if (!outlasts_host(self, size, host_change(self, level)))
      found->excused = fmin(found->excused, size);
    else if (direction * self->means[level] < direction * self->means[best])
      best = level;
  }
  return best;
}

/* The level that begins with the largest step since the speed was last near the reference. */
static size_t level_after_step(const analysis *self, size_t reference, double direction) {
  const double *means = self->means;
  size_t best = self->levels.count - 1;
  for (size_t level = best;
       level > reference && direction * (means[level] - means[reference]) > self->least_size;
       level--)
    if (direction * (means[level] - means[level - 1]) > direction * (means[best] - means[best - 1]))
      best = level;
  return best;
}

/* A run that was a spike says nothing about which level it belongs to. */
static double *score_starts(const analysis *self, size_t level, arena *pool) {
  double *scores = arena_allocate(pool, self->raw.count, sizeof *scores), score = 0;
  double before = self->means[level - 1], after = self->means[level];
  for (size_t at = 0; at < self->raw.count; at++) {
    bool is_possible = at > self->levels.starts[level - 1] && at < self->levels.starts[level + 1];
    if (is_possible && self->speeds[at - 1] == self->raw.speeds[at - 1])
      score += (before - after) * (self->speeds[at - 1] - (before + after) / 2) /
               (self->noise * self->noise);
    scores[at] = is_possible ? score : -INFINITY;
  }
  return scores;
}

static void describe_levels(analysis *self, change *found, arena *pool) {
  const size_t *starts = self->levels.starts, last = self->levels.count - 1;
  for (size_t level = 0; level <= last; level++) {
    self->means[level] = mean_between(self->speeds, starts[level], starts[level + 1]);
    for (size_t at = starts[level]; at < starts[level + 1]; at++)
      found->fitted[at] = self->means[level];
  }
  double direction = -1;
  size_t reference = reference_level(self, direction, found);
  if (reference == last)
    reference = reference_level(self, direction = 1, found);
  found->size = self->means[last] - self->means[reference == last ? 0 : reference];
  if (reference == last)
    return;
  size_t level = level_after_step(self, reference, direction);
  found->shape = SHAPE_STEP;
  found->start = starts[level];
  found->start_scores = score_starts(self, level, pool);
}

static void describe_ramp(const analysis *self, ramp_fit ramp, change *found) {
  size_t count = self->raw.count;
  for (size_t at = 0; at < count; at++)
    found->fitted[at] = ramp.level + ramp.slope * (double)(at > ramp.start ? at - ramp.start : 0);
  double length = (double)(count - 1 - ramp.start);
  ramp_fit host =
      self->host_speeds ? fit_ramp_from(self->host_speeds, count, ramp.start) : (ramp_fit){0};
  bool host_moved = sqrt(host.gain) > 3 * self->host_noise;
  found->start = ramp.start;
  found->size = ramp.slope * length;
  if (outlasts_host(self, found->size, host_moved ? host.slope * length : 0))
    found->shape = SHAPE_DRIFT;
  else if (found->size < -self->least_size)
    found->excused = found->size;
}

change find_change(speed_series series, double threshold, arena *pool) {
  size_t count = series.count;
  if (count < LEAST_RUNS)
    return (change){SHAPE_UNKNOWN, .size = NAN};
  arena scratch = {0};
  analysis self = {series, .noise = noise_of(series.speeds, count, &scratch),
                   .least_size = log1p(threshold)};
  self.speeds = without_spikes(series.speeds, count, self.noise, &scratch);
  if (series.host_speeds) {
    self.host_noise = noise_of(series.host_speeds, count, &scratch);
    self.host_speeds = without_spikes(series.host_speeds, count, self.host_noise, &scratch);
  }
  /* Few runs give an uncertain noise. Their differences have about 2/3 of their freedom. */
  self.least_gain = pow(least_score * self.noise * student_95(2 * count / 3) / 1.96, 2);
  self.levels = fit_levels(self.speeds, count, self.least_gain);
  ramp_fit ramp = fit_ramp(self.speeds, count, late_ramp_cost * self.noise * self.noise);
  change found = {SHAPE_STEADY, .fitted = arena_allocate(pool, count, sizeof *found.fitted)};
  /* The ramp and each step must pay for themselves at the same price. */
  if (ramp.gain - self.least_gain >
      self.levels.gain - self.least_gain * (double)(self.levels.count - 1))
    describe_ramp(&self, ramp, &found);
  else
    describe_levels(&self, &found, pool);
  arena_free(&scratch);
  return found;
}
