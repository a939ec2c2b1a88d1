/* Spends further rounds where the answer is still open. */
#include "run/round_policy.h"

#include "analysis/compare/ranking.h"

#include <math.h>

/* With `rounds: auto`, `max_time` is cut into at least ten rounds. Processes differ more than one
   process's samples do, so a long `max_time` buys more rounds before it buys longer ones. */
enum { LOWEST_ROUND_LIMIT = 10, MOST_AUTO_ROUNDS = 50 };
static const double usual_turn_seconds = 0.1;

/* A stated number of iterations fixes the number of rounds too, so that all of them are run. */
static bool adapts(const case_settings *settings) {
  return settings->rounds == COUNT_AUTO && settings->iterations == COUNT_AUTO;
}

size_t most_rounds(const case_settings *settings) {
  if (settings->rounds != COUNT_AUTO)
    return (size_t)settings->rounds;
  if (!adapts(settings))
    return (size_t)cls_min((size_t)settings->iterations, FEWEST_AUTO_ROUNDS);
  return (size_t)fmin(MOST_AUTO_ROUNDS,
                      fmax(LOWEST_ROUND_LIMIT, round(settings->max_time / usual_turn_seconds)));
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
  for (size_t at = 0; at < self->round_count; at++)
    left -= (size_t)cls_min(left, self->rounds[at].checks);
  return self->round_count < rounds ? (size_t)cls_divide_up(left, rounds - self->round_count)
                                    : left;
}

bool member_has_ended(const member *self) {
  return self->round_count > 0 &&
         (!member_is_measured(self) || self->round_count >= most_rounds(&self->item.settings));
}

static measurement value_figure(const member *self, arena *pool) {
  return member_measurement(self, SERIES_VALUE, pool);
}

/* The figure on which its row will be judged end to end. */
static measurement total_figure(const member *self, arena *pool) {
  bool overlaps_freely = self->item.in_flight > 1 && self->item.rate == 0;
  return overlaps_freely ? member_throughput(self, pool)
                         : member_measurement(self, SERIES_TOTAL, pool);
}

/* The relative reach of a 95% interval over all rounds, none trimmed. A figure's own interval rests
   on as few as three, and stopping whenever that is narrow by luck would make it cover only 90%.
   With a `base`, it is that of the ratios to the base's rounds. */
static double untrimmed_reach(const measurement *figure, const measurement *base, arena *pool) {
  double *logarithms = arena_allocate(pool, figure->round_count, sizeof *logarithms);
  for (size_t at = 0; at < figure->round_count; at++)
    logarithms[at] = log(figure->rounds[at] / (base ? base->rounds[at] : 1));
  interval found = mean_interval(logarithms, figure->round_count);
  return found.high - found.middle;
}

/* From the tenth round on, a ratio between sides need not reach `noise`. Its interval may then be
   +-0.2% for each round so far, up to +-4%, which is still inside the 5% threshold. */
enum { ROUNDS_BEFORE_EASING = 10 };
static const double reach_each_round = 0.002, widest_reach = 0.04;

static bool ratio_is_precise(const member *base, const member *other,
                             measurement (*figure)(const member *, arena *), arena *pool) {
  measurement before = figure(base, pool), after = figure(other, pool);
  double noise = other->item.settings.noise;
  if (other->round_count < ROUNDS_BEFORE_EASING)
    return untrimmed_reach(&after, &before, pool) <= noise;
  interval ratio = speedup_between(&before, &after);
  return log(ratio.high / ratio.middle) <=
         fmax(noise, fmin(widest_reach, reach_each_round * (double)other->round_count));
}

/* A case's members follow each other, the first side's first. */
static bool sides_are_open(const group *self, arena *pool) {
  const member *base = NULL;
  for (const member *each = self->members; each < self->members + self->count; each++) {
    if (each->side == 0)
      base = each;
    else if (base && !base->is_done && !each->is_done && base->round_count == each->round_count &&
             !(ratio_is_precise(base, each, value_figure, pool) &&
               ratio_is_precise(base, each, total_figure, pool)))
      return true;
  }
  return false;
}

/* Whether its samples have taken over twice `max_time`, as slow iterations make them. */
static bool is_out_of_time(const member *self) {
  double seconds = 0;
  for (const outcome *round = self->rounds; round < self->rounds + self->round_count; round++)
    seconds += sampling_seconds(round);
  return seconds > 2 * self->item.settings.max_time;
}

/* Whether every figure is known to within its case's `noise`, or else to within `enough`. */
static bool figures_are_precise(const group *self, double enough, arena *pool) {
  for (const member *each = self->members; each < self->members + self->count; each++) {
    if (each->is_done)
      continue;
    measurement value = value_figure(each, pool), total = total_figure(each, pool);
    double noise = each->item.settings.noise, allowed = noise > 0 ? fmax(noise, enough) : 0;
    if (untrimmed_reach(&value, NULL, pool) > allowed ||
        untrimmed_reach(&total, NULL, pool) > allowed)
      return false;
  }
  return true;
}

/* Open while members tie only for lack of precision, or while figures are imprecise. With sides,
   their ratios count in place of the figures. */
static bool answer_is_open(const group *self) {
  arena pool = {0};
  measurement *figures = arena_allocate(&pool, self->count, sizeof *figures);
  size_t count = 0;
  bool has_time = false, has_sides = false;
  for (const member *each = self->members; each < self->members + self->count; each++) {
    if (each->is_done)
      continue;
    has_time |= !is_out_of_time(each);
    has_sides |= each->side > 0;
    figures[count++] = each->item.settings.scope == SCOPE_END_TO_END ? total_figure(each, &pool)
                                                                     : value_figure(each, &pool);
  }
  ranking order = rank_measurements(figures, count, NULL);
  /* If one member clearly wins, 3.5% is enough: two such runs can still compare as the same. */
  double enough = count > 1 && order.tie_count == 0 ? DEFAULT_THRESHOLD / sqrt(2) : 0;
  bool is_open = order.is_open || (has_sides ? sides_are_open(self, &pool)
                                             : !figures_are_precise(self, enough, &pool));
  arena_free(&pool);
  return has_time && is_open;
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
    needs_more |= each->round_count < FEWEST_AUTO_ROUNDS;
  }
  if (waiting && (needs_more || has_fixed_rounds_left || answer_is_open(self)))
    return;
  for (size_t at = 0; at < self->count; at++)
    self->members[at].is_done = true;
}
