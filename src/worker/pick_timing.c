/* Each candidate costs a build and some launches, so a run times few cases, and small stand-ins for
   large ones. What is timed follows from the suite alone, and never from a clock. A second run so
   makes the same timings, however much of its compiling the driver has cached. */
#include "worker/pick_timing.h"

#include "base/progress.h"
#include "base/random.h"
#include "execute/lifecycle.h"
#include "worker/calibrate.h"

#include <math.h>

enum {
  MOST_OF_A_KIND = 3,    /* timings in a whole run */
  SHORTEST_EXTENT = 256, /* to which a stand-in's size shrinks */
  MOST_RUNS = 32,
  MOST_IN_A_RUN = 16
};

/* In operations, with a byte counting as 8. Below the first, launching takes longer than the work.
   The second is for each compute unit: some milliseconds on a phone. */
static const double least_effort = 0x1p22, most_effort = 0x1p28;

/* A trial takes the best of many short runs, so that some miss the GPU's other users. */
static const double trial_seconds = 0.02, run_seconds = 2e-4;

/* A later candidate must be this much faster to come before an earlier one. */
static const double clear_lead = 1.05;

/* Cases are alike within this distance: see distance_between. */
static const double likeness = 4;

static double effort_of(const job *plan) {
  return plan->work.operations + 8 * plan->work.bytes;
}

/* Halves the longest extent, if the benchmark's rules allow. */
static bool shrink(bench_case *item) {
  size_t longest = 0;
  for (size_t axis = 1; axis < CLS_LENGTH(item->size); axis++)
    longest = item->size[axis] > item->size[longest] ? axis : longest;
  bench_case smaller = *item;
  /* The remainder stays, since it decides how rows are aligned. */
  smaller.size[longest] -= item->size[longest] / 2 / SHORTEST_EXTENT * SHORTEST_EXTENT;
  if (smaller.size[longest] == item->size[longest] || case_broken_rule(&smaller))
    return false;
  *item = smaller;
  return true;
}

/* Turns the trial's case into one that is quick to time, and the same in every memory mode. Returns
   its plan, which the caller frees. */
static job *plan_stand_in(execution *trial, bench_case *item) {
  pin_knobs(item, &(knob_set){0});
  item->memory = MODE_COPY;
  item->in_flight = 1;
  item->settings.scope = SCOPE_KERNEL;
  item->settings.inputs = (supplied_arrays){0};
  for (;;) {
    job *plan = execution_plan(trial, &(knob_set){0});
    if (effort_of(plan) <= most_effort * plan->device.compute_units || !shrink(item))
      return plan;
    job_free(plan);
  }
}

/* A plan that skips is found first, since preparing it would drop the buffers of the one before. */
static bool is_plannable(execution *trial, const knob_set *knobs) {
  job *plan = execution_plan(trial, knobs);
  bool is_whole = !plan->stop.failed;
  job_free(plan);
  return is_whole;
}

/* In seconds; infinite for a candidate that does not build or run. */
static double time_candidate(execution *trial, const knob_choices *all, size_t at, bool by_events) {
  knob_set knobs = {0};
  set_knob(&knobs, all->knob, all->values[at]);
  if (!is_plannable(trial, &knobs))
    return INFINITY;
  double seconds = NAN;
  do
    seconds = execution_prepare(trial, &knobs) ? time_prepared(trial, by_events, 2, 1) : NAN;
  while (isnan(seconds) && execution_lower_group_limit(trial));
  if (seconds < trial_seconds) {
    double repeats = fmin(ceil(run_seconds / seconds), MOST_IN_A_RUN);
    double runs = fmin(ceil(trial_seconds / seconds / repeats), MOST_RUNS);
    seconds = time_prepared(trial, by_events, (unsigned)runs, (unsigned)repeats);
  }
  trial->session->group_limit = 0;
  return isnan(seconds) ? INFINITY : seconds;
}

static double shortest_of(const double *seconds, size_t count) {
  double shortest = INFINITY;
  for (size_t at = 0; at < count; at++)
    shortest = fmin(shortest, seconds[at]);
  return shortest;
}

/* A GPU slows its clock while the host compiles, so a second pass times the contenders again, one
   right after another. */
static void time_candidates(execution *trial, const knob_choices *all, bool by_events,
                            timed_pick *found) {
  double seconds[CLS_MAX_CANDIDATES] = {0};
  for (size_t at = 0; at < all->count; at++)
    seconds[at] = time_candidate(trial, all, at, by_events);
  double contending = 2 * shortest_of(seconds, all->count);
  for (size_t at = 0; at < all->count; at++)
    if (seconds[at] < contending)
      seconds[at] = fmin(seconds[at], time_candidate(trial, all, at, by_events));
  while (isfinite(shortest_of(seconds, all->count))) {
    uint8_t best = 0;
    while (seconds[best] > clear_lead * shortest_of(seconds, all->count))
      best++;
    found->ranking[found->count++] = best;
    seconds[best] = INFINITY;
  }
}

/* The doublings between two cases' operations, and twice those between their operations for each
   byte. Another benchmark or precision is never alike. */
static double distance_between(const timed_pick *a, const timed_pick *b) {
  double operations = log2(a->operations / b->operations), bytes = log2(a->bytes / b->bytes);
  return fabs(operations) + 2 * fabs(operations - bytes) +
         (a->program != b->program) * 2 * likeness;
}

/* The first timing of a like case, which later ones cannot displace; else the nearest of its kind;
   else NULL. */
static const timed_pick *find_earlier(const pick_history *history, const timed_pick *wanted) {
  const timed_pick *nearest = NULL;
  for (const timed_pick *each = history->items; each < history->items + history->count; each++) {
    if (each->kind != wanted->kind)
      continue;
    if (distance_between(each, wanted) <= likeness)
      return each;
    if (!nearest || distance_between(each, wanted) < distance_between(nearest, wanted))
      nearest = each;
  }
  return nearest;
}

static bool has_room_for(const pick_history *history, uint64_t kind) {
  size_t timings = 0;
  for (size_t at = 0; at < history->count; at++)
    timings += history->items[at].kind == kind;
  return !history->is_closed && history->count < MOST_PICKS && timings < MOST_OF_A_KIND;
}

/* Variants take their turns in a random order, so they must not share a kind. */
static timed_pick describe(const job *plan) {
  const bench_case *item = plan->item;
  return (timed_pick){.kind = hash_string(plan->open_pick.kind, item->variant),
                      .program = hash_string(item->precision, item->benchmark->name),
                      .operations = fmax(1, plan->work.operations),
                      .bytes = fmax(1, plan->work.bytes)};
}

knob_choices rank_candidates(session *open, const bench_case *item, pick_history *history,
                             bool by_events) {
  bench_case stand_in = *item;
  execution trial = {open, .item = &stand_in};
  job *plan = plan_stand_in(&trial, &stand_in);
  knob_choices all = plan->open_pick.choices, ranked = {.knob = all.knob};
  timed_pick wanted = describe(plan);
  bool may_time =
      all.count && effort_of(plan) >= least_effort && has_room_for(history, wanted.kind);
  job_free(plan);
  const timed_pick *found = find_earlier(history, &wanted);
  if (may_time && (!found || distance_between(found, &wanted) > likeness)) {
    progress_set_picking(true);
    time_candidates(&trial, &all, by_events, &wanted);
    execution_release(&trial);
    progress_set_picking(false);
    history->items[history->count++] = wanted;
    found = &wanted;
  }
  for (size_t at = 0; found && at < found->count; at++)
    ranked.values[ranked.count++] = all.values[found->ranking[at]];
  return ranked;
}
