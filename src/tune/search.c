/* Hill climbing on one knob at a time, with random restarts that change several at once. Tiles and
   groups interact, so a single step often lands on a combination that is not allowed. */
#include "tune/search.h"

#include "base/clock.h"
#include "base/keys.h"
#include "base/random.h"
#include "run/group.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_REPEATED_DRAWS = 400, LARGE_PRIME = 1618033999 };

typedef struct {
  trial_runner runner;
  const bench_case *item;
  search_result *found;
  double deadline, timeout;
  knob_set pins, best; /* what the best candidate was given, and all that it then used */
  double best_cost, costs[MOST_CANDIDATES], first_cost;
  uint64_t *seen, draws;
  size_t seen_count;
  bool has_ended; /* the runner can time no more */
} searcher;

bench_case trial_case(const bench_case *item, const knob_set *knobs) {
  bench_case trial = *item;
  pin_knobs(&trial, knobs);
  trial.in_flight = 1;
  trial.rate = 0;
  case_settings *settings = &trial.settings;
  if (item->benchmark->family != CLS_TRANSFER)
    settings->scope = SCOPE_KERNEL;
  settings->iterations = settings->warmup = COUNT_AUTO;
  settings->noise = 0.01;
  settings->max_time = fmin(settings->max_time, 0.1);
  return trial;
}

/* The time, or the like, for a unit of work: lower is better in every benchmark. */
static double cost_of(const bench_case *item, const outcome *result) {
  double value = round_median(result, SERIES_VALUE).middle;
  return value_is_a_time(item->benchmark) ? value : 1 / value;
}

static bool is_legal(const cls_key *key, cls_value value) {
  text string = {0};
  key_add_value(&string, value);
  bool legal = key_parse(key, text_string(&string), &value, &(failure){0});
  text_free(&string);
  return legal;
}

knob_set pinnable_knobs(const bench_case *item, const outcome *found) {
  knob_set knobs = found->knobs;
  knobs.known &= ~found->calibrated_knobs | item->pinned_knobs;
  for (size_t at = 0; at < keys_count(item->benchmark->knobs); at++)
    if (!is_legal(&item->benchmark->knobs[at], knobs.values[at]))
      knobs.known &= ~(UINT64_C(1) << at);
  return knobs;
}

void describe_failed_trial(failure *error, const bench_case *trial, const outcome *result) {
  text pairs = {0};
  keys_add_pairs(&pairs, trial->benchmark->knobs, result->knobs.values, result->knobs.known);
  fail(error, "%s%s%s: %s", text_string(&pairs), pairs.length ? ": " : "",
       status_names[result->status], result->reason);
  text_free(&pairs);
}

/* One step up or down. False at the end of the range. */
static bool step(const cls_key *key, cls_value *value, int direction) {
  if (value->word) {
    double position = value->number + direction;
    if (position < 0 || !key->words[(size_t)position])
      return false;
    *value = (cls_value){position, key->words[(size_t)position]};
    return true;
  }
  double next = direction > 0 ? fmax(1, 2 * value->number) : floor(value->number / 2);
  if (key->kind != CLS_INTEGER)
    next = ldexp(value->number, direction);
  else if (key->rule == CLS_ODD)
    next = value->number + 2 * direction;
  else if (key->rule == CLS_ANY && key->maximum - key->minimum <= 32)
    next = value->number + direction;
  next = fmin(fmax(next, key->minimum), key->maximum);
  bool moves = next != value->number && is_legal(key, (cls_value){next, NULL});
  value->number = moves ? next : value->number;
  return moves;
}

/* Whether these knobs are new; from now on they are not. */
static bool mark_as_seen(searcher *self, const knob_set *knobs) {
  uint64_t hash = knobs->known;
  for (size_t at = 0; at < MAX_KNOBS; at++)
    if (knobs->known >> at & 1)
      hash = hash_bytes(hash, &knobs->values[at].number, sizeof(double));
  for (size_t at = 0; at < self->seen_count; at++)
    if (self->seen[at] == hash)
      return false;
  *APPEND(self->seen, self->seen_count) = hash;
  return true;
}

static void rank(searcher *self, const knob_set *knobs, double cost) {
  search_result *found = self->found;
  size_t place = found->candidate_count;
  found->candidate_count += place < MOST_CANDIDATES;
  for (; place > 0 && cost < self->costs[place - 1]; place--) {
    if (place < MOST_CANDIDATES) {
      self->costs[place] = self->costs[place - 1];
      found->candidates[place] = found->candidates[place - 1];
    }
  }
  if (place < MOST_CANDIDATES) {
    self->costs[place] = cost;
    found->candidates[place] = *knobs;
  }
}

static bool goes_on(const searcher *self) {
  return clock_seconds() < self->deadline && !self->has_ended;
}

static bool run_trial(searcher *self, const bench_case *trial, outcome *result) {
  self->has_ended = !self->runner.run(self->runner.context, trial, result);
  if (!self->has_ended && result->status == STATUS_MISMATCH) {
    self->found->wrong_count++;
    describe_failed_trial(&self->found->first_wrong, trial, result);
  }
  return !self->has_ended;
}

/* Knobs that are not pinned follow the benchmark's own choices, which may depend on the pinned
   ones. Returns whether the candidate is the best so far. */
static bool attempt(searcher *self, const knob_set *pins) {
  bench_case trial = trial_case(self->item, pins);
  trial.settings.timeout = self->timeout;
  trial.baseline_knobs = pinnable_knobs(self->item, &self->found->first);
  outcome result;
  self->found->ran_out_of_time = !goes_on(self);
  if (!goes_on(self) || !mark_as_seen(self, pins) || !run_trial(self, &trial, &result))
    return false;
  bool is_ok = result.status == STATUS_OK;
  double cost = is_ok ? cost_of(&trial, &result) : INFINITY;
  knob_set used = pinnable_knobs(self->item, &result);
  used.known &= ~result.unused_knobs | self->item->pinned_knobs;
  outcome_free(&result);
  self->found->tried++;
  self->found->rejected += !is_ok;
  if (!is_ok || (used.known != pins->known && !mark_as_seen(self, &used)))
    return false;
  if (cost < self->first_cost)
    rank(self, &used, cost);
  if (cost >= self->best_cost)
    return false;
  self->best_cost = cost;
  self->best = used;
  self->pins = *pins;
  self->pins.known &= used.known;
  return true;
}

static uint64_t free_knobs(const searcher *self) {
  return self->best.known & ~self->item->pinned_knobs;
}

/* Moves a knob from where it is in `pins`, or else in the best candidate. */
static bool move(const searcher *self, knob_set *pins, size_t knob, int direction) {
  if (!(pins->known >> knob & 1))
    pins->values[knob] = self->best.values[knob];
  pins->known |= UINT64_C(1) << knob;
  return step(&self->item->benchmark->knobs[knob], &pins->values[knob], direction);
}

static void climb(searcher *self) {
  for (double before = INFINITY; self->best_cost < before;) {
    before = self->best_cost;
    for (size_t knob = 0; knob < MAX_KNOBS; knob++) {
      for (int direction = -1; direction <= 1 && (free_knobs(self) >> knob & 1); direction += 2) {
        knob_set pins = self->pins;
        while (move(self, &pins, knob, direction) && attempt(self, &pins)) {
        }
      }
    }
  }
}

/* A random walk from the best candidate, longer the more often short ones led nowhere new. */
static knob_set random_neighbour(searcher *self, size_t repeats) {
  knob_set pins = self->best;
  for (size_t moves = 2 + repeats / 8; moves > 0;) {
    uint64_t bits = random_bits(self->item->settings.seed, self->draws++);
    size_t knob = bits % MAX_KNOBS;
    if (free_knobs(self) >> knob & 1) {
      move(self, &pins, knob, bits >> 63 ? 1 : -1);
      moves--;
    }
  }
  return pins;
}

static void explore(searcher *self) {
  climb(self);
  for (size_t repeats = 0; repeats < MOST_REPEATED_DRAWS && free_knobs(self) && goes_on(self);) {
    size_t before = self->found->tried;
    knob_set pins = random_neighbour(self, repeats);
    if (attempt(self, &pins))
      climb(self);
    repeats = self->found->tried == before ? repeats + 1 : 0;
  }
}

/* Tries the knobs that the others must beat. Returns whether they work. */
static bool begin(searcher *self, const knob_set *pins) {
  double start = clock_seconds();
  bench_case trial = trial_case(self->item, pins);
  outcome result;
  if (!run_trial(self, &trial, &result))
    return false;
  self->pins = *pins;
  bool is_ok = result.status == STATUS_OK;
  if (is_ok) {
    /* A candidate that keeps the device far longer than the whole default case took cannot win. */
    self->timeout = fmin(self->item->settings.timeout, 10 + 5 * (clock_seconds() - start));
    self->first_cost = self->best_cost = cost_of(&trial, &result);
    self->best = pinnable_knobs(self->item, &result);
    mark_as_seen(self, &self->best);
  }
  outcome_free(&result);
  self->found->first = result;
  self->found->has_first = true;
  return is_ok;
}

void search_knobs(trial_runner runner, const bench_case *item, double seconds,
                  search_result *found) {
  *found = (search_result){0};
  searcher self = {runner, item, found, .deadline = clock_seconds() + seconds};
  knob_set pins = pins_of(item);
  if (begin(&self, &pins))
    explore(&self);
  free(self.seen);
}

void search_listed(trial_runner runner, const bench_case *item, const knob_set *listed,
                   size_t count, double seconds, search_result *found) {
  *found = (search_result){0};
  searcher self = {runner, item, found, .deadline = clock_seconds() + seconds};
  size_t first = 0;
  while (!begin(&self, &listed[first]) && first + 1 < count && goes_on(&self))
    first++;
  found->tried = found->rejected = first;
  /* If time runs out, a large prime stride has at least sampled the whole of every list. */
  uint64_t left = found->has_first && found->first.status == STATUS_OK ? count - first - 1 : 0;
  for (uint64_t at = 0; at < left && goes_on(&self); at++)
    attempt(&self, &listed[first + 1 + at * LARGE_PRIME % left]);
  found->ran_out_of_time = (left || free_knobs(&self)) && !goes_on(&self);
  if (free_knobs(&self) && goes_on(&self)) /* those of a chain's other stages */
    explore(&self);
  free(self.seen);
}
