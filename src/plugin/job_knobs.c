/* Answers a plan's questions about knobs, and notes which of them the worker must calibrate. */
#include "plugin/job_knobs.h"

#include "base/keys.h"
#include "base/random.h"

/* -1, with the job failed, for a name that the descriptor lacks. */
static int knob_position(job *self, const char *name) {
  int position = keys_find(self->item->benchmark->knobs, name);
  if (position < 0)
    fail(&self->stop, "%s declares no knob called %s", self->item->benchmark->name, name);
  return position;
}

static bool is_set(const knob_set *knobs, int position) {
  return knobs->known >> position & 1;
}

cls_value job_knob(cls_job *public, const char *name, cls_value chosen) {
  job *self = job_of(public);
  int at = knob_position(self, name);
  if (at < 0)
    return chosen;
  if (is_set(&self->given, at))
    chosen = self->given.values[at];
  else if (is_set(&self->used, at)) /* a knob that is asked for twice keeps its first value */
    chosen = self->used.values[at];
  /* Only the key's own string is recorded, as that outlives the plan and the worker. */
  else if (chosen.word &&
           !key_parse(&self->item->benchmark->knobs[at], chosen.word, &chosen, &self->stop))
    return chosen;
  self->used.values[at] = chosen;
  self->used.known |= UINT64_C(1) << at;
  return chosen;
}

cls_value job_best_of(cls_job *public, const char *name, const char *const *candidates) {
  job *self = job_of(public);
  int at = knob_position(self, name);
  size_t count = 0;
  while (candidates[count])
    count++;
  if (at >= 0 && count > 1 && !is_set(&self->given, at)) {
    const char **kept = arena_allocate(&self->pool, count + 1, sizeof *kept);
    for (size_t each = 0; each < count; each++)
      kept[each] = arena_copy(&self->pool, candidates[each]);
    self->candidates[at] = kept;
  }
  return job_knob(public, name, (cls_value){0, candidates[0]});
}

cls_value job_best_for_kind(cls_job *public, const char *name, const char *kind,
                            const char *const *candidates) {
  job *self = job_of(public);
  int at = knob_position(self, name);
  if (at >= 0 && candidates[1] && !is_set(&self->given, at) && !is_set(&self->used, at)) {
    knob_choices *wanted = &self->open_pick.choices;
    *wanted = (knob_choices){.knob = (size_t)at};
    self->open_pick.kind = hash_string(0, kind);
    for (const char *const *each = candidates; *each && wanted->count < CLS_MAX_CANDIDATES;
         each++) {
      self->open_pick.kind = hash_string(self->open_pick.kind, *each);
      wanted->count += key_parse(&self->item->benchmark->knobs[at], *each,
                                 &wanted->values[wanted->count], &self->stop);
    }
  }
  return job_knob(public, name, (cls_value){0, candidates[0]});
}

uint64_t job_calibrate(cls_job *public, const char *name, uint64_t start, double seconds) {
  job *self = job_of(public);
  int at = knob_position(self, name);
  if (at >= 0)
    self->calibrated_knobs |= UINT64_C(1) << at;
  if (at >= 0 && !is_set(&self->given, at)) {
    self->calibration.is_wanted = true;
    self->calibration.knob = (size_t)at;
    self->calibration.start = (double)start;
    self->calibration.seconds = seconds;
  }
  return (uint64_t)job_knob(public, name, (cls_value){(double)start, NULL}).number;
}
