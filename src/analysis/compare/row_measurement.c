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

/* Without a pool, the rounds are left out. */
measurement row_measurement(const row *record, row_figure which, arena *pool) {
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

bool rows_share_a_batch(const row *a, const row *b) {
  return row_text(a, COLUMN_BATCH)[0] && rows_agree(a, b, ONLY(BATCH));
}

double rows_host_speedup(const row *base, const row *other, row_figure which) {
  double ratio = row_number(base, COLUMN_HOST_PROBE_MS) / row_number(other, COLUMN_HOST_PROBE_MS);
  /* Between two kinds of machine, the hosts' speeds are a real part of the difference. */
  bool counts = isnormal(ratio) && ratio > 0 && rows_agree(base, other, ONLY(DEVICE)) &&
                !rows_share_a_batch(base, other) &&
                (which == OF_TOTAL || row_number(other, COLUMN_VALUE_ON_HOST) != 0);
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
