/* When warm-up and sampling end, on made-up times. */
#include "worker/stopping.h"

#include "unit.h"

#include <math.h>

static const case_settings automatic = {
    .iterations = COUNT_AUTO, .warmup = COUNT_AUTO, .noise = 0.02, .max_time = 1};

enum { ROOM = 4000 };

/* Iteration i takes steady x (1 + decay^i) seconds. */
static size_t count_warm_ups(const case_settings *settings, double steady, double decay) {
  static double totals[ROOM];
  stopping_rule rule = {settings, .share = 0.1};
  size_t count = 0;
  for (double elapsed = 0; !is_warm(&rule, totals, count, elapsed); count++)
    elapsed += totals[count] = steady * (1 + pow(decay, (double)count));
  return count;
}

UNIT(warm_up_lasts_until_times_stop_falling) {
  assert_int_equal(count_warm_ups(&automatic, 5e-3, 0), 4);
  size_t count = count_warm_ups(&automatic, 5e-3, 0.7);
  assert_true(pow(0.7, (double)count) < 0.07);
  assert_true(count < 12);
}

UNIT(very_short_iterations_warm_up_for_some_milliseconds) {
  assert_in_range(count_warm_ups(&automatic, 20e-6, 0), 140, 160);
}

UNIT(warm_up_is_cut_short_by_max_time_or_stated) {
  assert_int_equal(count_warm_ups(&automatic, 3, 0.9), 1);
  case_settings stated = automatic;
  for (stated.warmup = 0; stated.warmup < 3; stated.warmup++)
    assert_int_equal(count_warm_ups(&stated, 1e-3, 0.9), stated.warmup);
}

/* The totals cycle through seven levels, up to `spread` above the headline time. */
static size_t count_samples(const case_settings *settings, double share, double seconds,
                            double spread) {
  static sample_times samples[ROOM];
  stopping_rule rule = {settings, .share = share};
  size_t count = 0;
  for (double elapsed = 0; !has_enough_samples(&rule, samples, count, elapsed); count++) {
    samples[count] = (sample_times){seconds, seconds * (1 + spread * (double)(count % 7) / 6)};
    elapsed += samples[count].total;
  }
  return count;
}

UNIT(sampling_ends_when_both_figures_are_steady_or_time_is_spent) {
  assert_int_equal(count_samples(&automatic, 1, 1e-3, 0), 10);
  assert_in_range(count_samples(&automatic, 1, 1e-3, 0.5), 100, 799);
  assert_in_range(count_samples(&automatic, 0.1, 1e-3, 2), 49, 52);
  assert_int_equal(count_samples(&automatic, 0.1, 1e-5, 2), 200);
}

UNIT(slow_iterations_get_three_samples_over_all_rounds) {
  assert_int_equal(count_samples(&automatic, 1, 5, 0), 3);
  assert_int_equal(count_samples(&automatic, 0.1, 5, 0), 1);
}

UNIT(a_stated_number_of_iterations_is_kept) {
  case_settings stated = automatic;
  stated.iterations = 25;
  assert_int_equal(count_samples(&stated, 1, 1e-3, 0), 25);
  assert_int_equal(count_samples(&stated, 1, 5, 1), 25);
}

UNIT(drift_is_a_lasting_change_and_not_an_outlier) {
  sample_times samples[60];
  for (size_t at = 0; at < 60; at++)
    samples[at] = (sample_times){at == 58 ? 9 : 1, 1};
  assert_true(drift_of(samples, 60) == 1);
  for (size_t at = 30; at < 60; at++)
    samples[at].headline = 1.5;
  assert_true(drift_of(samples, 60) == 1.5);
}

UNIT(short_launches_are_batched_until_a_sample_is_long_enough) {
  assert_int_equal(launches_per_sample(1, 1e-3), 1);
  unsigned repeats = launches_per_sample(1, 5e-6);
  assert_in_range(repeats, 100, 200);
  assert_int_equal(launches_per_sample(repeats, 5e-6), repeats);
}
