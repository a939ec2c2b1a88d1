/* The statistics of rounds, on simulated noise with a known truth. Each group goes through the real
   policy, so stopping early is part of what is tested. */
#include "analysis/compare/ranking.h"
#include "base/random.h"
#include "run/round_policy.h"
#include "unit.h"

#include <math.h>

enum { TRIALS = 3000 };

/* Of the logarithm of a time. */
typedef struct {
  double spread;   /* of one turn */
  double skew;     /* the mean of an exponential delay, whose median is taken off */
  double outliers; /* the share of turns that take three times as long */
  double drift;    /* over ten rounds, shared by a group's members */
} noise_model;

static const noise_model models[] = {{.spread = 0.005},
                                     {.spread = 0.02},
                                     {.spread = 0.1},
                                     {.spread = 0.03, .skew = 0.08},
                                     {.spread = 0.03, .outliers = 0.05},
                                     {.spread = 0.02, .drift = 0.2}};

static double uniform(void) {
  static uint64_t draws;
  return random_unit(2027, draws++);
}

static double draw_noise(const noise_model *model, size_t round) {
  double radius = sqrt(-2 * log1p(-uniform()));
  double normal = radius * cos(2 * M_PI * uniform());
  double delay = -log1p(-uniform()) - M_LN2;
  return exp(model->spread * normal + model->skew * delay +
             model->drift * ((double)round - 4.5) / 10) *
         (uniform() < model->outliers ? 3 : 1);
}

static void add_round(member *self, double seconds) {
  outcome *round = APPEND(self->rounds, self->round_count);
  *round = outcome_new(&self->item);
  *APPEND(round->samples, round->sample_count) =
      (sample){.figures = {[SERIES_VALUE] = 1 / seconds, [SERIES_TOTAL] = seconds}};
}

static group new_group(size_t count, const char *batch, double noise, double max_time) {
  static const cls_benchmark benchmark = {.name = "made-up", .unit = CLS_UNIT_BYTES};
  bench_case item = {&benchmark, "only",
                     .settings = {"", "", "", .iterations = COUNT_AUTO, .rounds = COUNT_AUTO,
                                  .noise = noise, .max_time = max_time}};
  group made = {0};
  while (made.count < count)
    group_add(&made, &item, batch);
  return made;
}

/* Runs a group whose first member truly takes `first` milliseconds, and whose second takes
 * `second`. */
static group run_to_end(group made, const noise_model *model, double first, double second) {
  for (size_t round = 0; !group_is_done(&made); round++) {
    for (size_t at = 0; at < made.count; at++)
      add_round(&made.members[at], 1e-3 * (at ? second : first) * draw_noise(model, round));
    group_decide(&made);
  }
  return made;
}

static group simulate(const noise_model *model, const double *times, size_t count,
                      const char *batch) {
  return run_to_end(new_group(count, batch, 0.02, 1), model, times[0], times[count - 1]);
}

static group simulate_sides(const noise_model *model, double slowdown) {
  group made = new_group(2, "a", 0.01, 3);
  made.members[1].side = 1;
  return run_to_end(made, model, 1, slowdown);
}

static bool holds(interval estimate, double truth) {
  return estimate.low <= truth && truth <= estimate.high;
}

/* 94% is 2.5 standard errors under 95%, for this many trials. */
static void assert_covers(size_t hits, const noise_model *model) {
  print_message("model %td: %zu of %d\n", model - models, hits, TRIALS);
  assert_true(hits >= TRIALS * 94 / 100);
}

UNIT(intervals_of_figures_and_of_paired_ratios_cover_the_truth) {
  for (const noise_model *model = models; model < models + CLS_LENGTH(models); model++) {
    size_t alone_hits = 0, ratio_hits = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
      arena pool = {0};
      group alone = simulate(model, (double[]){1}, 1, "a");
      group pair = simulate(model, (double[]){1.5, 1}, 2, "b");
      measurement slow = member_measurement(&pair.members[0], SERIES_TOTAL, &pool);
      measurement fast = member_measurement(&pair.members[1], SERIES_TOTAL, &pool);
      alone_hits += holds(member_measurement(alone.members, SERIES_TOTAL, &pool).estimate, 1e-3);
      ratio_hits += holds(speedup_between(&slow, &fast), 1.5);
      group_free(&alone);
      group_free(&pair);
      arena_free(&pool);
    }

    assert_covers(alone_hits, model);
    assert_covers(ratio_hits, model);
  }
}

/* How many of the trials get this verdict, when a second run truly takes `factor` times as long. */
static size_t count_verdicts(const noise_model *model, double factor, trend wanted) {
  size_t count = 0;
  for (size_t trial = 0; trial < TRIALS; trial++) {
    arena pool = {0};
    group first = simulate(model, (double[]){1}, 1, "a"), second = simulate(model, &factor, 1, "b");
    measurement before = member_measurement(first.members, SERIES_TOTAL, &pool);
    measurement after = member_measurement(second.members, SERIES_TOTAL, &pool);
    count += judge_speedup(speedup_between(&before, &after), DEFAULT_THRESHOLD) == wanted;
    group_free(&first);
    group_free(&second);
    arena_free(&pool);
  }
  return count;
}

UNIT(two_runs_seldom_differ_unless_one_is_really_slower) {
  for (const noise_model *model = models; model < models + CLS_LENGTH(models); model++) {
    assert_true(count_verdicts(model, 1, TREND_SLOWER) <= TRIALS / 200);
    assert_true(count_verdicts(model, 1.5, TREND_SLOWER) >= TRIALS * 95 / 100);
  }
  assert_true(count_verdicts(models, 1, TREND_SAME) >= TRIALS * 99 / 100);
}

static double mean_rounds(const noise_model *model, double lead) {
  double rounds = 0;
  for (size_t trial = 0; trial < TRIALS; trial++) {
    group pair = simulate(model, (double[]){lead, 1}, 2, "a");
    assert_int_equal(pair.members[0].round_count, pair.members[1].round_count);
    rounds += (double)pair.members->round_count / TRIALS;
    group_free(&pair);
  }
  return rounds;
}

UNIT(a_plain_winner_stops_sooner_than_a_close_one) {
  const noise_model *model = &models[1];
  assert_true(mean_rounds(model, 2) + 1 < mean_rounds(model, 1.03));
}

UNIT(sides_get_rounds_until_their_ratio_is_clear) {
  size_t rounds[2] = {0}, same = 0, slower = 0;
  for (size_t trial = 0; trial < 600; trial++) {
    bool is_noisy = trial % 3 > 0, is_slower = trial % 3 == 2;
    noise_model model = {.spread = is_noisy ? 0.05 : 0.003, .drift = 0.1};
    group sides = simulate_sides(&model, is_slower ? 1.1 : 1);
    arena pool = {0};
    measurement before = member_measurement(&sides.members[0], SERIES_TOTAL, &pool);
    measurement after = member_measurement(&sides.members[1], SERIES_TOTAL, &pool);
    trend verdict = judge_speedup(speedup_between(&before, &after), DEFAULT_THRESHOLD);
    rounds[is_noisy] += sides.members->round_count;
    same += is_noisy && !is_slower && verdict == TREND_SAME;
    slower += is_slower && verdict == TREND_SLOWER;
    group_free(&sides);
    arena_free(&pool);
  }
  assert_true(rounds[0] < (size_t)200 * 6 && rounds[1] > (size_t)400 * 12);
  assert_true(same >= 190 && slower >= 190);
}

UNIT(a_busy_host_excuses_a_slowdown_only_up_to_its_own) {
  interval slower = {0.7, 0.69, 0.71};
  assert_int_equal(judge_speedup(allow_for_host(slower, 0.5), 0.05), TREND_UNCLEAR);
  assert_int_equal(judge_speedup(allow_for_host(slower, 0.95), 0.05), TREND_SLOWER);
  assert_int_equal(judge_speedup(allow_for_host(slower, 1.5), 0.05), TREND_SLOWER);
}
