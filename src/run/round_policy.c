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

/* The relative reach of a 95% interval over all rounds, none trimmed. A figure's own interval rests
   on as few as three, and stopping whenever that is narrow by luck would make it cover only 90%. */
static double untrimmed_reach(const measurement *figure, arena *pool) {
  double *logarithms = arena_allocate(pool, figure->round_count, sizeof *logarithms);
  for (size_t at = 0; at < figure->round_count; at++)
    logarithms[at] = log(figure->rounds[at]);
  interval found = mean_interval(logarithms, figure->round_count);
  return found.high - found.middle;
}

/* Iterations so long that the fewest rounds overrun `max_time` get no more rounds than that. */
static bool is_out_of_time(const member *self) {
  double seconds = 0;
  for (const outcome *round = self->rounds; round < self->rounds + self->count; round++)
    seconds += sampling_seconds(round);
  return seconds > 2 * self->item.settings.max_time;
}

/* Open while modes tie only for lack of precision, or a figure is less precise than asked. Beside a
   plain winner it is enough that a second run's figures would be judged the same. */
static bool answer_is_open(const group *self) {
  arena pool = {0};
  measurement *figures = arena_allocate(&pool, self->count, sizeof *figures);
  size_t count = 0;
  double widest = 0, noise = 0;
  bool has_time = false;
  for (const member *each = self->members; each < self->members + self->count; each++) {
    if (each->is_done)
      continue;
    measurement value = member_measurement(each, SERIES_VALUE, &pool);
    measurement total = member_measurement(each, SERIES_TOTAL, &pool);
    widest = fmax(widest, fmax(untrimmed_reach(&value, &pool), untrimmed_reach(&total, &pool)));
    noise = each->item.settings.noise;
    has_time |= !is_out_of_time(each);
    figures[count++] = each->item.settings.scope == SCOPE_END_TO_END ? total : value;
  }
  ranking order = rank_measurements(figures, count, NULL);
  arena_free(&pool);
  if (count > 1 && order.tie_count == 0 && noise > 0)
    noise = fmax(noise, DEFAULT_THRESHOLD / sqrt(2));
  return has_time && (order.is_open || widest > noise);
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
