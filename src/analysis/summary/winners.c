/* Ranks a case's memory modes by total time. */
#include "analysis/summary/winners.h"

#include "analysis/compare/ranking.h"
#include "analysis/compare/row_measurement.h"
#include "analysis/figures.h"
#include "base/names.h"

#include <math.h>

/* A row and its total time for each mode that has one. */
typedef struct {
  const row *rows[MODE_COUNT];
  measurement totals[MODE_COUNT];
  size_t count;
} contenders;

static contenders contenders_of(row_list rows, arena *pool) {
  contenders found = {0};
  grouping modes = group_rows(rows, ONLY(MEMORY), pool);
  for (; found.count < modes.count; found.count++) {
    found.rows[found.count] = fastest_row(modes.items[found.count]);
    found.totals[found.count] = row_measurement(found.rows[found.count], OF_TOTAL, pool);
  }
  return found;
}

static mode_ranking rank(const contenders *modes) {
  bool is_winner[MODE_COUNT];
  ranking order = rank_measurements(modes->totals, modes->count, is_winner);
  const row *best = modes->rows[order.best];
  mode_ranking found = {best, .winners = {row_text(best, COLUMN_MEMORY)}, 1, order.tie_bound,
                        .over_copy = {NAN, NAN, NAN}};
  for (size_t at = 0; at < modes->count; at++) {
    if (is_winner[at] && at != order.best)
      found.winners[found.winner_count++] = row_text(modes->rows[at], COLUMN_MEMORY);
    if (cell_is(modes->rows[at], COLUMN_MEMORY, mode_names[MODE_COPY])) {
      found.copy = modes->rows[at];
      found.over_copy = at == order.best
                            ? (interval){1, 1, 1}
                            : speedup_between(&modes->totals[at], &modes->totals[order.best]);
    }
  }
  return found;
}

/* The mode that the winners are best held against: copy if it lost, else the closest that did. */
static const row *main_loser(const contenders *modes, const mode_ranking *found) {
  const row *loser = NULL;
  for (const row *const *each = modes->rows; each < modes->rows + modes->count; each++) {
    if (names_find(found->winners, row_text(*each, COLUMN_MEMORY)) >= 0)
      continue;
    if (*each == found->copy)
      return *each;
    loser = !loser || row_total(*each).middle < row_total(loser).middle ? *each : loser;
  }
  return loser;
}

static double gap(const row *loser, const row *best, column which) {
  return row_number(loser, which) - row_number(best, which);
}

static mode_ranking rank_case(row_list rows, const contenders *modes) {
  mode_ranking found = rank(modes);
  for (size_t at = 0; at < modes->count; at++)
    if (did_other_work(found.best, modes->rows[at]))
      return (mode_ranking){found.best, .over_copy = {NAN, NAN, NAN}};
  const row *loser = main_loser(modes, &found);
  found.lead_is_in_kernels =
      loser && rows_agree(loser, found.best, ONLY(TUNING)) &&
      2 * gap(loser, found.best, COLUMN_KERNEL_MS) > gap(loser, found.best, COLUMN_TOTAL_MS);
  found.sweeps_knobs = rows.count > modes->count && varying_columns(rows, ONLY(TUNING));
  return found;
}

/* The stages' rounds are added up one by one, as far as all have them. Two sums are then of one
   batch just where each of their stages is. */
static measurement add_stages(row_list stages, arena *pool) {
  measurement sum = {{0, 0, 0}, true, SIZE_MAX, .batch = ""};
  measurement *parts = arena_allocate(pool, stages.count, sizeof *parts);
  bool has_rounds = true;
  text batches = {0};
  for (size_t at = 0; at < stages.count; at++) {
    measurement part = parts[at] = row_measurement(stages.items[at], OF_TOTAL, pool);
    sum.estimate =
        (interval){sum.estimate.middle + part.estimate.middle, sum.estimate.low + part.estimate.low,
                   sum.estimate.high + part.estimate.high};
    sum.round_count = part.round_count < sum.round_count ? part.round_count : sum.round_count;
    has_rounds = has_rounds && part.rounds && part.batch[0];
    text_add(&batches, part.batch);
  }
  double *rounds = has_rounds ? arena_allocate(pool, sum.round_count, sizeof *rounds) : NULL;
  for (size_t at = 0; rounds && at < stages.count; at++)
    for (size_t round = 0; round < sum.round_count; round++)
      rounds[round] += parts[at].rounds[round];
  sum.rounds = rounds;
  sum.batch = arena_copy(pool, text_string(&batches));
  text_free(&batches);
  return sum;
}

/* One case each of several benchmarks reads as a program's stages, which must share one mode. */
static mode_ranking rank_sum(row_list rows, size_t cases, arena *pool) {
  contenders sums = {0};
  bool are_stages = cases > 1 && group_rows(rows, ONLY(BENCHMARK), pool).count == cases &&
                    !varying_columns(rows, ONLY(DEVICE));
  grouping modes = group_rows(are_stages ? rows : (row_list){0}, ONLY(MEMORY), pool);
  for (const row_list *mode = modes.items; mode < modes.items + modes.count; mode++) {
    if (mode->count != cases || group_rows(*mode, ONLY(BENCHMARK), pool).count != cases)
      continue;
    row *whole = arena_allocate(pool, 1, sizeof *whole);
    sums.totals[sums.count] = add_stages(*mode, pool);
    whole->cells[COLUMN_MEMORY] = mode->items[0]->cells[COLUMN_MEMORY];
    row_set_number(whole, COLUMN_TOTAL_MS, sums.totals[sums.count].estimate.middle, pool);
    sums.rows[sums.count++] = whole;
  }
  return sums.count > 1 ? rank(&sums) : (mode_ranking){0};
}

mode_rankings rank_modes(row_list rows, arena *pool) {
  row_list whole = rows_measured(rows, NULL, pool), kept = {whole.items, 0};
  for (const row **each = whole.items; each < whole.items + whole.count; each++)
    if (cell_is(*each, COLUMN_SCOPE, "end-to-end") && row_total(*each).middle > 0 &&
        names_find(mode_names, row_text(*each, COLUMN_MEMORY)) >= 0)
      kept.items[kept.count++] = *each;
  grouping cases = group_rows(kept, RANKED_CASE_SET, pool);
  mode_rankings found = {arena_allocate(pool, cases.count, sizeof *found.items), 0,
                         .sum = rank_sum(kept, cases.count, pool)};
  for (const row_list *each = cases.items; each < cases.items + cases.count; each++) {
    contenders modes = contenders_of(*each, pool);
    if (modes.count > 1)
      found.items[found.count++] = rank_case(*each, &modes);
  }
  return found;
}
