/* Turns a member's samples into figures. */
#include "run/group.h"

#include "suite/identity.h"

#include <math.h>
#include <stdlib.h>

member *group_add(group *self, const bench_case *item, const char *batch) {
  member *added = APPEND(self->members, self->count);
  added->item = *item;
  added->kernels = kernels_key(item);
  snprintf(added->batch, sizeof added->batch, "%s", batch);
  return added;
}

void member_use_device(const member *self) {
  if (self->workers->device != self->device)
    supervisor_use_device(self->workers, self->device);
}

bool group_is_done(const group *self) {
  for (size_t at = 0; at < self->count; at++)
    if (!self->members[at].is_done)
      return false;
  return true;
}

bool member_is_measured(const member *self) {
  return self->round_count > 0 && self->rounds[self->round_count - 1].status == STATUS_OK;
}

const explanation *member_explanation(const member *self) {
  for (size_t at = 0; at < self->round_count; at++)
    if (self->rounds[at].explained.is_given)
      return &self->rounds[at].explained;
  return NULL;
}

interval round_median(const outcome *round, series which) {
  double *values = heap_allocate(round->sample_count, sizeof *values);
  for (size_t at = 0; at < round->sample_count; at++)
    values[at] = round->samples[at].figures[which];
  interval found = {NAN, NAN, NAN};
  if (!isnan(values[0])) {
    sort_numbers(values, round->sample_count);
    found = median_interval(values, round->sample_count);
  }
  free(values);
  return round->sample_count > 1 ? found : (interval){found.middle, NAN, NAN};
}

double sampling_seconds(const outcome *round) {
  const sample *first = round->samples, *last = first + round->sample_count - 1;
  return last->ended_at - first->ended_at + first->figures[SERIES_TOTAL];
}

double member_host_probe(const member *self, arena *pool) {
  double *seconds = arena_allocate(pool, self->round_count, sizeof *seconds);
  for (size_t at = 0; at < self->round_count; at++)
    seconds[at] = self->rounds[at].host_probe_seconds;
  return estimate_from_rounds(seconds, self->round_count).middle;
}

measurement member_measurement(const member *self, series which, arena *pool) {
  double *medians = arena_allocate(pool, self->round_count, sizeof *medians);
  interval estimate = {NAN, NAN, NAN};
  for (size_t at = 0; at < self->round_count; at++) {
    estimate = round_median(&self->rounds[at], which);
    medians[at] = estimate.middle;
  }
  if (self->round_count > 1 && !isnan(estimate.middle))
    estimate = estimate_from_rounds(medians, self->round_count);
  bool is_time = which != SERIES_VALUE || value_is_a_time(self->item.benchmark);
  return (measurement){estimate, is_time, self->round_count, medians, self->batch};
}

measurement member_throughput(const member *self, arena *pool) {
  double *rates = arena_allocate(pool, self->round_count, sizeof *rates);
  for (size_t at = 0; at < self->round_count; at++)
    rates[at] = self->rounds[at].frames_per_second;
  interval estimate = {rates[0], NAN, NAN};
  if (self->round_count > 1 && !isnan(estimate.middle))
    estimate = estimate_from_rounds(rates, self->round_count);
  return (measurement){estimate, false, self->round_count, rates, self->batch};
}

void member_forget_rounds(member *self) {
  for (size_t at = 0; at < self->round_count; at++)
    outcome_free(&self->rounds[at]);
  free(self->rounds);
  self->rounds = NULL;
  self->round_count = 0;
}

void group_free(group *self) {
  for (size_t at = 0; at < self->count; at++) {
    member_forget_rounds(&self->members[at]);
    text_free(&self->members[at].dump_folder);
  }
  free(self->members);
  *self = (group){0};
}
