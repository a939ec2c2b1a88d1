/* All arithmetic is in logarithms, where a ratio is a difference. */
#include "analysis/compare/verdict.h"

#include "base/heap.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A case is judged on two figures, so each may raise 1% of false alarms if the case is to raise 2%.
   This widens a normal 95% interval to 99%. */
static const double widening = 2.576 / 1.960;

/* One process's samples share its memory layout and its threads' places, so they say nothing of
   what another process would measure. Up to this factor has been seen between two. */
static const double single_round_factor = 1.5;

/* The share of the host probe's change that is added to a 95% interval. Judging widens that to two
   thirds, about what benchmarks showed on shared Zen 3 cores beyond their own noise. */
static const double host_sensitivity = 0.5;

static interval exponentials(interval logarithms) {
  return (interval){exp(logarithms.middle), exp(logarithms.low), exp(logarithms.high)};
}

interval estimate_from_rounds(const double *medians, size_t count) {
  double *logarithms = heap_allocate(count, sizeof *logarithms);
  for (size_t at = 0; at < count; at++)
    logarithms[at] = log(medians[at]);
  interval found = trimmed_mean_interval(logarithms, count);
  free(logarithms);
  return exponentials(found);
}

static bool took_turns(const measurement *a, const measurement *b) {
  return a->rounds && b->rounds && a->round_count > 1 && a->round_count == b->round_count &&
         a->batch[0] && strcmp(a->batch, b->batch) == 0;
}

static interval paired_ratio(const measurement *above, const measurement *below) {
  double *ratios = heap_allocate(above->round_count, sizeof *ratios);
  for (size_t at = 0; at < above->round_count; at++)
    ratios[at] = above->rounds[at] / below->rounds[at];
  interval found = estimate_from_rounds(ratios, above->round_count);
  free(ratios);
  return found;
}

/* The square of the distance from a figure's middle to one end of its interval. */
static double squared_reach(const measurement *figure, double end) {
  double own = isnan(end) ? INFINITY : log(end / figure->estimate.middle);
  double unseen = figure->round_count == 1 ? log(single_round_factor) : 0;
  return own * own + unseen * unseen;
}

/* Independent errors add as squares. Each end of the ratio takes the ends that push it its way,
   since a timing's interval is lopsided. */
static interval unpaired_ratio(const measurement *above, const measurement *below) {
  double ratio = above->estimate.middle / below->estimate.middle;
  double down =
      sqrt(squared_reach(above, above->estimate.low) + squared_reach(below, below->estimate.high));
  double up =
      sqrt(squared_reach(above, above->estimate.high) + squared_reach(below, below->estimate.low));
  return (interval){ratio, ratio * exp(-down), ratio * exp(up)};
}

interval allow_for_host(interval speedup, double probe_speedup) {
  double excused = pow(probe_speedup, host_sensitivity);
  if (excused > 1 && speedup.middle > 1)
    speedup.low /= fmin(excused, speedup.middle);
  if (excused < 1 && speedup.middle < 1)
    speedup.high /= fmax(excused, speedup.middle);
  return speedup;
}

interval speedup_between(const measurement *base, const measurement *other) {
  const measurement *above = base->lower_is_better ? base : other;
  const measurement *below = base->lower_is_better ? other : base;
  return took_turns(base, other) ? paired_ratio(above, below) : unpaired_ratio(above, below);
}

trend judge_speedup(interval speedup, double threshold) {
  double change = log(speedup.middle), least = log1p(threshold) + 1e-12;
  double down = change - log(speedup.low), up = log(speedup.high) - change;
  if (change > least && change > widening * down)
    return TREND_FASTER;
  if (-change > least && -change > widening * up)
    return TREND_SLOWER;
  return fabs(change) <= least && down <= least && up <= least ? TREND_SAME : TREND_UNCLEAR;
}
