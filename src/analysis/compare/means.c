/* Geometric means of speed-ups, which show a small change that every case shares. */
#include "analysis/compare/pairs.h"

#include "analysis/compare/row_measurement.h"

#include <math.h>

/* A run's rows are measured at the same time, so this share of their noise is common to all, and
 * does not average out. */
static const double shared_noise = 0.2;

typedef struct {
  double count, mean; /* of the speed-ups' logarithms */
  double scatter;     /* the sum of their squared distances from the mean */
  double noise;       /* the sum of their intervals' squared reaches */
  double unpaired;    /* the sum of the reaches, of rows from different runs */
  double host;        /* the sum of the logarithms of the host's speed-ups */
} tally;

static void add_speedup(tally *sums, const pair *match, row_figure which) {
  interval speedup = which == OF_VALUE ? match->speedup : match->total_speedup;
  if (!isfinite(speedup.high)) /* no figure, or a single sample that bounds nothing */
    return;
  double change = log(speedup.middle), step = change - sums->mean;
  double reach = log(speedup.high / speedup.low) / 2;
  sums->mean += step / ++sums->count;
  sums->scatter += step * (change - sums->mean);
  sums->noise += reach * reach;
  sums->unpaired += rows_share_a_batch(match->base, match->other) ? 0 : reach;
  sums->host += log(rows_host_speedup(match->base, match->other, which));
}

/* The rows' own intervals miss whatever varies between runs, and the scatter of the cases shows it,
   so the wider of the two stands. Two cases are too few to have a scatter. */
static interval mean_of(const tally *sums) {
  if (sums->count == 0)
    return (interval){NAN, NAN, NAN};
  double reach = sqrt(sums->noise) / sums->count, freedom = sums->count - 1;
  if (sums->count > 2)
    reach = fmax(reach, student_95((size_t)freedom) * sqrt(sums->scatter / freedom / sums->count));
  reach = hypot(reach, shared_noise * sums->unpaired / sums->count);
  interval mean = {exp(sums->mean), exp(sums->mean - reach), exp(sums->mean + reach)};
  /* A busy host moves all rows together, so that allowance does not shrink with their number. */
  return allow_for_host(mean, exp(sums->host / sums->count));
}

mean_speedup *mean_speedups(const comparison *both, size_t *count, arena *pool) {
  row_list rows = {arena_allocate(pool, both->count, sizeof *rows.items), both->count};
  for (size_t at = 0; at < both->count; at++)
    rows.items[at] = both->pairs[at].shown;
  grouping benchmarks = group_rows(rows, ONLY(BENCHMARK), pool);
  size_t all = benchmarks.count;
  tally *values = arena_allocate(pool, all + 1, sizeof *values);
  tally *totals = arena_allocate(pool, all + 1, sizeof *totals);
  for (size_t at = 0; at < both->count; at++) {
    add_speedup(&values[benchmarks.group_of[at]], &both->pairs[at], OF_VALUE);
    add_speedup(&totals[benchmarks.group_of[at]], &both->pairs[at], OF_TOTAL);
    add_speedup(&values[all], &both->pairs[at], OF_VALUE);
    add_speedup(&totals[all], &both->pairs[at], OF_TOTAL);
  }
  mean_speedup *means = arena_allocate(pool, all + 1, sizeof *means);
  *count = 0;
  for (size_t at = 0; at <= all; at++) {
    const char *name = at < all ? row_text(benchmarks.items[at].items[0], COLUMN_BENCHMARK) : NULL;
    size_t cases = (size_t)fmax(values[at].count, totals[at].count);
    if (cases)
      means[(*count)++] = (mean_speedup){name, cases, mean_of(&values[at]), mean_of(&totals[at])};
  }
  return means;
}

mean_speedup overall_mean(const comparison *both, arena *pool) {
  size_t count = 0;
  const mean_speedup *means = mean_speedups(both, &count, pool);
  return count ? means[count - 1] : (mean_speedup){NULL, 0, {NAN, NAN, NAN}, {NAN, NAN, NAN}};
}

interval slower_mean(const mean_speedup *mean, double threshold) {
  if (judge_speedup(mean->speedup, threshold) == TREND_SLOWER)
    return mean->speedup;
  return judge_speedup(mean->total_speedup, threshold) == TREND_SLOWER ? mean->total_speedup
                                                                       : (interval){NAN, NAN, NAN};
}
