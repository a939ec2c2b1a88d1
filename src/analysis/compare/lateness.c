/* Ranks and judges rows by their share of late frames. */
#include "analysis/compare/lateness.h"

#include "analysis/compare/row_measurement.h"

#include <math.h>
#include <stdlib.h>

/* With a long deadline, a pipeline can fall behind for a whole round and have no late frame. Its
   latency then grows, and its `frames_per_s` is under the rate. It must reach 99% of the rate, and
   its interval all but the whole. */
static const double least_share_of_rate = 0.99, least_share_at_best = 0.999;

/* One frame in a hundred: with that many late, the p99 latency has passed the deadline. */
static const double least_change = 0.01 - 1e-9;

/* The two-sided 99% point of the normal distribution, as for other verdicts. */
static const double normal_99 = 2.576;

/* 0 for a row that keeps up, and up to 1 for one that does not. */
static double shortfall(const row *record) {
  double late = row_number(record, COLUMN_LATE);
  double rate = row_number(record, COLUMN_RATE);
  double reached = row_number(record, COLUMN_FRAMES_PER_S) / rate;
  bool falls_behind =
      reached < least_share_of_rate ||
      (reached < 1 && row_number(record, COLUMN_ROUNDS) > 1 &&
       row_measurement(record, OF_THROUGHPUT, NULL).estimate.high < least_share_at_best * rate);
  return fmax(fmax(late, 0), falls_behind ? 1 - reached : 0);
}

bool row_keeps_up(const row *record) {
  return shortfall(record) == 0;
}

ranking rank_on_time(const row *const *rows, const measurement *figures, size_t count,
                     bool *is_winner) {
  double least = INFINITY;
  for (size_t at = 0; at < count; at++)
    least = fmin(least, shortfall(rows[at]));
  measurement *kept = heap_allocate(count, sizeof *kept);
  bool *wins = heap_allocate(count, sizeof *wins);
  size_t kept_count = 0;
  for (size_t at = 0; at < count; at++)
    if (shortfall(rows[at]) == least)
      kept[kept_count++] = figures[at];
  ranking found = rank_measurements(kept, kept_count, wins);
  for (size_t at = 0, next = 0, best = found.best; at < count; at++) {
    bool is_kept = shortfall(rows[at]) == least;
    found.best = is_kept && next == best ? at : found.best;
    is_winner[at] = is_kept && wins[next++];
  }
  free(kept);
  free(wins);
  return found;
}

/* The usual test of two proportions. */
trend judge_lateness(const row *base, const row *other) {
  double before = row_number(base, COLUMN_LATE), after = row_number(other, COLUMN_LATE);
  double base_frames = row_number(base, COLUMN_ITERATIONS);
  double other_frames = row_number(other, COLUMN_ITERATIONS);
  if (!(fabs(after - before) >= least_change))
    return TREND_SAME;
  double pooled = (before * base_frames + after * other_frames) / (base_frames + other_frames);
  double noise = normal_99 * sqrt(pooled * (1 - pooled) * (1 / base_frames + 1 / other_frames));
  if (fabs(after - before) > noise)
    return after > before ? TREND_SLOWER : TREND_FASTER;
  return after > before ? TREND_UNCLEAR : TREND_SAME;
}
