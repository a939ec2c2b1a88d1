/* Spends further rounds where the answer is still open. */
#include "run/round_policy.h"

#include "analysis/compare/ranking.h"

#include <math.h>

/* A stated number of iterations fixes the number of rounds too, so that all of them are run. */
static bool adapts(const case_settings *settings) {
  return settings->rounds == COUNT_AUTO && settings->iterations == COUNT_AUTO;
}

size_t most_rounds(const case_settings *settings) {
  if (settings->rounds != COUNT_AUTO)
    return (size_t)settings->rounds;
  return adapts(settings) ? MOST_AUTO_ROUNDS
                          : (size_t)cls_min((size_t)settings->iterations, FEWEST_AUTO_ROUNDS);
}

double divide_among_rounds(case_settings *settings, size_t round) {
  if (settings->rounds != COUNT_AUTO)
    return 1;
  size_t rounds = most_rounds(settings), all = (size_t)settings->iterations;
  if (!adapts(settings))
    settings->iterations = (int)(all / rounds + (round < all % rounds));
  if (round > 0)
    settings->cooldown_seconds /= (double)rounds;
  return 1 / (double)rounds;
}

size_t checks_for_next_round(const member *self) {
  /* If one iteration in ten is wrong, this many checks find it 97% of the time. */
  size_t left = 35, rounds = adapts(&self->item.settings) ? FEWEST_AUTO_ROUNDS
                                                          : most_rounds(&self->item.settings);
  if (self->item.settings.iterations != COUNT_AUTO)
    return 0;
  for (size_t at = 0; at < self->count; at++)
    left -= (size_t)cls_min(left, self->rounds[at].checks);
  return self->count < rounds ? (size_t)cls_divide_up(left, rounds - self->count) : left;
}

bool member_has_ended(const member *self) {
  return self->count > 0 &&
         (!member_is_measured(self) || self->count >= most_rounds(&self->item.settings));
}

static bool is_within(interval estimate, double share) {
  return !(estimate.high - estimate.low > 2 * share * estimate.middle);
}

static bool answer_is_open(const group *self) {
  arena pool = {0};
  measurement *figures = arena_allocate(&pool, self->count, sizeof *figures);
  size_t count = 0;
  bool is_open = false;
  for (const member *each = self->members; each < self->members + self->count; each++) {
    if (each->is_done)
      continue;
    const case_settings *settings = &each->item.settings;
    measurement value = member_measurement(each, SERIES_VALUE, &pool);
    measurement total = member_measurement(each, SERIES_TOTAL, &pool);
    is_open |=
        !is_within(value.estimate, settings->noise) || !is_within(total.estimate, settings->noise);
    figures[count++] = settings->scope == SCOPE_END_TO_END ? total : value;
  }
  is_open = is_open || rank_measurements(figures, count, NULL).is_open;
  arena_free(&pool);
  return is_open;
}

void group_decide(group *self) {
  bool needs_more = false, has_fixed_rounds_left = false;
  size_t waiting = 0;
  for (member *each = self->members; each < self->members + self->count; each++) {
    each->is_done |= member_has_ended(each);
    if (each->is_done)
      continue;
    waiting++;
    has_fixed_rounds_left |= !adapts(&each->item.settings);
    needs_more |= each->count < FEWEST_AUTO_ROUNDS;
  }
  if (waiting && (needs_more || has_fixed_rounds_left || answer_is_open(self)))
    return;
  for (size_t at = 0; at < self->count; at++)
    self->members[at].is_done = true;
}
