/* Reads a row's interval, its rounds and its batch. */
#include "analysis/compare/row_measurement.h"

#include "analysis/figures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* NULL unless the cell lists exactly `count` positive numbers. */
static const double *read_rounds(const char *cell, size_t count, arena *pool) {
  if (count > strlen(cell))
    return NULL;
  double *rounds = arena_allocate(pool, count, sizeof *rounds);
  for (size_t at = 0; at < count; at++) {
    char *end = NULL;
    rounds[at] = strtod(cell, &end);
    if (!(rounds[at] > 0 && isfinite(rounds[at])))
      return NULL;
    cell = end;
  }
  return cell[strspn(cell, " ")] ? NULL : rounds;
}

row_figure end_to_end_figure(row_list rows) {
  bool overlaps = false;
  for (size_t at = 0; at < rows.count; at++) {
    if (row_is_paced(rows.items[at]))
      return OF_TOTAL;
    overlaps |= row_is_frames(rows.items[at]);
  }
  return overlaps ? OF_THROUGHPUT : OF_TOTAL;
}

/* `which` is one of the two figures whose interval and rounds a row records. */
static measurement recorded_measurement(const row *record, row_figure which, arena *pool) {
  double rounds = row_number(record, COLUMN_ROUNDS);
  measurement found = {which == OF_VALUE ? row_value(record) : row_total(record),
                       which == OF_TOTAL || row_measures_time(record),
                       rounds >= 1 && rounds < 1e6 ? (size_t)rounds : 0,
                       .batch = row_text(record, COLUMN_BATCH)};
  if (row_number(record, COLUMN_ITERATIONS) == 1)
    found.estimate.low = found.estimate.high = NAN;
  if (pool)
    found.rounds = read_rounds(
        row_text(record, which == OF_VALUE ? COLUMN_ROUND_VALUES : COLUMN_ROUND_TOTAL_MS),
        found.round_count, pool);
  return found;
}

/* A figure that varies in proportion to `source`, or inversely if it is better the other way. */
static measurement varying_like(measurement source, double middle, bool lower_is_better,
                                arena *pool) {
  bool is_inverse = source.lower_is_better != lower_is_better;
  interval known = source.estimate;
  double scale = !(middle > 0) ? NAN : is_inverse ? middle * known.middle : middle / known.middle;
  measurement found = source;
  found.lower_is_better = lower_is_better;
  found.estimate = is_inverse
                       ? inverse_of(known, scale)
                       : (interval){scale * known.middle, scale * known.low, scale * known.high};
  double *rounds = source.rounds ? arena_allocate(pool, source.round_count, sizeof *rounds) : NULL;
  for (size_t at = 0; rounds && at < source.round_count; at++)
    rounds[at] = is_inverse ? scale / source.rounds[at] : scale * source.rounds[at];
  found.rounds = rounds;
  return found;
}

/* A row that lists no rounds' throughputs borrows the relative interval of its latency. */
static measurement throughput_measurement(const row *record, arena *pool) {
  arena scratch = {0};
  measurement source = recorded_measurement(record, OF_TOTAL, pool);
  const double *rounds = source.round_count > 1
                             ? read_rounds(row_text(record, COLUMN_ROUND_FRAMES_PER_S),
                                           source.round_count, pool ? pool : &scratch)
                             : NULL;
  if (rounds)
    source = (measurement){estimate_from_rounds(rounds, source.round_count), false,
                           source.round_count, pool ? rounds : NULL, source.batch};
  arena_free(&scratch);
  return varying_like(source, row_throughput(record), false, pool);
}

measurement row_measurement(const row *record, row_figure which, arena *pool) {
  switch (which) {
  case OF_KERNEL: /* it varies just as the value that comes from it */
    return varying_like(recorded_measurement(record, OF_VALUE, pool),
                        row_number(record, COLUMN_KERNEL_MS), true, pool);
  case OF_THROUGHPUT:
    return throughput_measurement(record, pool);
  case OF_PERIOD:
    return varying_like(throughput_measurement(record, pool), 1000 / row_throughput(record), true,
                        pool);
  default:
    return recorded_measurement(record, which, pool);
  }
}

measurement *end_to_end_measurements(row_list rows, arena *pool) {
  row_figure judged = end_to_end_figure(rows);
  measurement *figures = arena_allocate(pool, rows.count, sizeof *figures);
  for (size_t at = 0; at < rows.count; at++)
    figures[at] = row_measurement(rows.items[at], judged, pool);
  return figures;
}

bool rows_share_a_batch(const row *a, const row *b) {
  return row_text(a, COLUMN_BATCH)[0] && rows_agree(a, b, ONLY(BATCH));
}

double rows_host_speedup(const row *base, const row *other, row_figure which) {
  double ratio = row_number(base, COLUMN_HOST_PROBE_MS) / row_number(other, COLUMN_HOST_PROBE_MS);
  /* Between two kinds of machine, the hosts' speeds are a real part of the difference. */
  bool counts =
      isnormal(ratio) && ratio > 0 && rows_agree(base, other, ONLY(DEVICE)) &&
      !rows_share_a_batch(base, other) &&
      ((which != OF_VALUE && which != OF_KERNEL) || row_number(other, COLUMN_VALUE_ON_HOST) != 0);
  return counts ? ratio : 1;
}

interval rows_speedup(const row *base, const row *other, row_figure which) {
  arena pool = {0};
  /* Only rows of one batch are compared round by round, and a large diff has none. */
  arena *rounds = rows_share_a_batch(base, other) ? &pool : NULL;
  measurement before = row_measurement(base, which, rounds),
              after = row_measurement(other, which, rounds);
  interval speedup = speedup_between(&before, &after);
  arena_free(&pool);
  return allow_for_host(speedup, rows_host_speedup(base, other, which));
}
