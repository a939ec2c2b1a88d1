/* Judges samples by their medians, which a few slow iterations do not move. */
#include "worker/stopping.h"

#include "base/heap.h"

#include <math.h>
#include <stdlib.h>

enum {
  FEWEST_WHEN_SLOW = 3,
  FEWEST = 10,
  ENOUGH_FOR_A_ROUND = 200,
  FEWEST_PACED_FRAMES = 200, /* a 99th percentile then rests on two of them */
  MOST_AUTOMATIC = 200000,
  MOST_REPEATS = 1024
};

/* Far above any timer's tick, and the cost of waiting for the queue. */
static const double shortest_sample = 0.5e-3;

/* Caches, clocks and the driver's own pools take about five iterations to reach a steady state, and
   dozens where an iteration lasts only microseconds. */
static const double shortest_warm_up = 3e-3;
enum { FEWEST_WARM_UPS = 4 };

bool is_warm(const stopping_rule *rule, const double *totals, size_t count, double elapsed) {
  const case_settings *settings = rule->settings;
  if (settings->warmup != COUNT_AUTO)
    return count >= (size_t)settings->warmup;
  if (count > 0 && elapsed > settings->max_time / 5)
    return true;
  if (count < FEWEST_WARM_UPS || elapsed < shortest_warm_up)
    return false;
  bool is_still_falling = totals[count - 1] < 0.97 * fmin(totals[count - 2], totals[count - 3]);
  return !is_still_falling;
}

static interval median_of(const sample_times *samples, size_t count, bool of_total) {
  double *values = heap_allocate(count, sizeof *values);
  for (size_t at = 0; at < count; at++)
    values[at] = of_total ? samples[at].total : samples[at].headline;
  sort_numbers(values, count);
  interval found = median_interval(values, count);
  free(values);
  return found;
}

static bool is_narrow(interval found, double noise) {
  return found.high - found.low <= 2 * noise * found.middle;
}

bool has_enough_samples(stopping_rule *rule, const sample_times *samples, size_t count,
                        double elapsed) {
  const case_settings *settings = rule->settings;
  if (settings->iterations != COUNT_AUTO)
    return count >= (size_t)settings->iterations;
  if ((double)count >= MOST_AUTOMATIC * rule->share ||
      ((double)count >= FEWEST_WHEN_SLOW * rule->share &&
       elapsed >= settings->max_time * rule->share))
    return true;
  /* By now, another round would tell more than further samples in this one. */
  if (rule->share < 1 && settings->noise > 0 && count >= ENOUGH_FOR_A_ROUND)
    return true;
  if (count < FEWEST || count < rule->next_look)
    return false;
  /* Looking after every sample would cost quadratic time. */
  rule->next_look = count + 1 + count / 8;
  return is_narrow(median_of(samples, count, false), settings->noise) &&
         is_narrow(median_of(samples, count, true), settings->noise);
}

bool has_enough_frames(const stopping_rule *rule, const bench_case *item, size_t count,
                       double elapsed) {
  const case_settings *settings = rule->settings;
  if (settings->iterations != COUNT_AUTO)
    return count >= (size_t)settings->iterations;
  size_t paced = rule->share < 1 ? FEWEST_PACED_FRAMES / FEWEST_AUTO_ROUNDS : FEWEST_PACED_FRAMES;
  return count >= (item->rate > 0 ? paced : (size_t)FEWEST_WHEN_SLOW * item->in_flight) &&
         (elapsed >= settings->max_time * rule->share ||
          (double)count >= MOST_AUTOMATIC * rule->share);
}

double drift_of(const sample_times *samples, size_t count) {
  size_t third = count / 3;
  if (third < FEWEST)
    return 1;
  interval early = median_of(samples, third, false),
           late = median_of(samples + count - third, third, false);
  return late.low > 1.05 * early.high || early.low > 1.05 * late.high ? late.middle / early.middle
                                                                      : 1;
}

double latency_growth(const sample_times *samples, size_t count, double period) {
  size_t third = count / 3;
  if (third < FEWEST_WHEN_SLOW)
    return 0;
  interval early = median_of(samples, third, true),
           late = median_of(samples + count - third, third, true);
  /* Frames that end before the next is due hold none up, even if a device slows down as it idles.
   */
  bool grows = late.middle > period && late.low > early.high;
  return grows ? (late.middle - early.middle) / (double)(count - third) : 0;
}

unsigned launches_per_sample(unsigned repeats, double seconds_each) {
  if (seconds_each * repeats >= shortest_sample)
    return repeats;
  return (unsigned)fmin(MOST_REPEATS,
                        ceil(1.25 * shortest_sample / fmax(seconds_each, 2e-6)) + repeats / 2.0);
}
