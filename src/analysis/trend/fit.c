/* Binary segmentation and hinge regression. Each takes time in proportion to the values' count. */
#include "analysis/trend/fit.h"

#include "base/statistics.h"

#include <math.h>
#include <string.h>

/* Values are logarithms, so this is 0.2%. It keeps equal values from making any change certain. */
static const double least_noise = 0.002;

/* A ramp over fewer values cannot be told from a step. */
enum { SHORTEST_RAMP = 8 };

double noise_of(const double *values, size_t count, arena *pool) {
  double *jumps = arena_allocate(pool, count - 1, sizeof *jumps);
  for (size_t at = 1; at < count; at++)
    jumps[at - 1] = fabs(values[at] - values[at - 1]);
  sort_numbers(jumps, count - 1);
  /* For normal noise, five times the median jump is 3.4 standard deviations of a jump. */
  double limit = 5 * quantile(jumps, count - 1, 0.5), squares = 0;
  size_t kept = 0;
  for (; kept < count - 1 && jumps[kept] <= limit; kept++)
    squares += jumps[kept] * jumps[kept];
  return fmax(sqrt(squares / (2 * (double)kept)), least_noise);
}

static double despiked(double value, double one, double another, double noise) {
  double nearest = fmin(fmax(value, fmin(one, another)), fmax(one, another));
  return fabs(value - nearest) > 3 * noise ? nearest : value;
}

double *without_spikes(const double *values, size_t count, double noise, arena *pool) {
  double *kept = memcpy(arena_allocate(pool, count, sizeof *kept), values, count * sizeof *kept);
  for (size_t at = 1; at + 1 < count; at++)
    kept[at] = despiked(kept[at], kept[at - 1], kept[at + 1], noise);
  /* The ends have one neighbour, which must itself be clean by now. */
  kept[0] = despiked(kept[0], kept[1], kept[1], noise);
  kept[count - 1] = despiked(kept[count - 1], kept[count - 2], kept[count - 2], noise);
  return kept;
}

double mean_between(const double *values, size_t first, size_t end) {
  double sum = 0;
  for (size_t at = first; at < end; at++)
    sum += values[at];
  return sum / (double)(end - first);
}

typedef struct {
  size_t at;
  double gain;
} split;

static split best_split(const double *values, size_t first, size_t end) {
  split best = {0};
  double mean = mean_between(values, first, end), excess = values[first] - mean;
  for (size_t at = first + 2; at + 2 <= end; at++) {
    excess += values[at - 1] - mean;
    double gain = excess * excess * (1 / (double)(at - first) + 1 / (double)(end - at));
    if (gain > best.gain)
      best = (split){at, gain};
  }
  return best;
}

level_fit fit_levels(const double *values, size_t count, double least_gain) {
  level_fit found = {{0, count}, 1, 0};
  while (found.count < MOST_LEVELS) {
    split best = {0};
    for (size_t level = 0; level < found.count; level++) {
      split each = best_split(values, found.starts[level], found.starts[level + 1]);
      best = each.gain > best.gain ? each : best;
    }
    if (best.gain <= least_gain)
      break;
    size_t place = ++found.count;
    for (; found.starts[place - 1] > best.at; place--)
      found.starts[place] = found.starts[place - 1];
    found.starts[place] = best.at;
    found.gain += best.gain;
  }
  return found;
}

/* Regresses the values on x = max(0, position - start). `product` is the sum of x times each
   value's distance from the mean. */
static ramp_fit ramp_of(size_t count, size_t start, double mean, double product) {
  double last = (double)(count - 1 - start), sum = last * (last + 1) / 2;
  double slope = product / (sum * (2 * last + 1) / 3 - sum * sum / (double)count);
  return (ramp_fit){start, mean - slope * sum / (double)count, slope, slope * product};
}

ramp_fit fit_ramp_from(const double *values, size_t count, size_t start) {
  double mean = mean_between(values, 0, count), product = 0;
  for (size_t at = start; at < count; at++)
    product += (double)(at - start) * (values[at] - mean);
  return ramp_of(count, start, mean, product);
}

ramp_fit fit_ramp(const double *values, size_t count, double late_cost) {
  ramp_fit best = fit_ramp_from(values, count, 0);
  double mean = mean_between(values, 0, count), later = 0, product = 0;
  for (size_t start = count - 1; start-- > 1;) {
    later += values[start + 1] - mean;
    product += later;
    ramp_fit each = ramp_of(count, start, mean, product);
    each.gain -= late_cost;
    if (count - start > SHORTEST_RAMP && each.gain > best.gain)
      best = each;
  }
  return best;
}
