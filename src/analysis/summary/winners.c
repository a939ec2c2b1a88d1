/* Ranks a case's memory modes end to end. */
#include "analysis/summary/winners.h"

#include "analysis/compare/lateness.h"
#include "analysis/compare/sum.h"
#include "analysis/compare/work_change.h"
#include "analysis/figures.h"
#include "analysis/wording.h"
#include "base/names.h"

#include <math.h>

/* A row and its end-to-end figure for each mode that has one. */
typedef struct {
  const row *rows[MODE_COUNT];
  measurement totals[MODE_COUNT];
  size_t count;
} contenders;

static memory_mode mode_of(const row *record) {
  return (memory_mode)names_find(mode_names, row_text(record, COLUMN_MEMORY));
}

static contenders contenders_of(grouping modes, arena *pool) {
  contenders found = {0};
  for (size_t at = 0; at < modes.count; at++)
    found.rows[at] = fastest_row(modes.items[at]);
  row_list kept = most_trusted_rows((row_list){found.rows, modes.count}, pool);
  const measurement *totals = end_to_end_measurements(kept, pool);
  for (; found.count < kept.count; found.count++) {
    found.rows[found.count] = kept.items[found.count];
    found.totals[found.count] = totals[found.count];
  }
  return found;
}

static mode_ranking no_ranking(const row *best) {
  mode_ranking found = {best, .over_copy = {NAN, NAN, NAN}};
  for (memory_mode mode = 0; mode < MODE_COUNT; mode++)
    found.gains[mode] = found.over_copy;
  return found;
}

static mode_ranking rank(const contenders *modes) {
  bool is_winner[MODE_COUNT];
  ranking order = rank_on_time(modes->rows, modes->totals, modes->count, is_winner);
  mode_ranking found = no_ranking(modes->rows[order.best]);
  found.winners[found.winner_count++] = row_text(found.best, COLUMN_MEMORY);
  found.tie_bound = order.tie_bound;
  const measurement *copy = NULL;
  for (size_t at = 0; at < modes->count; at++) {
    if (is_winner[at] && at != order.best)
      found.winners[found.winner_count++] = row_text(modes->rows[at], COLUMN_MEMORY);
    if (mode_of(modes->rows[at]) == MODE_COPY) {
      found.copy = modes->rows[at];
      copy = &modes->totals[at];
    }
  }
  for (size_t at = 0; copy && at < modes->count; at++)
    found.gains[mode_of(modes->rows[at])] = copy == &modes->totals[at]
                                                ? (interval){1, 1, 1}
                                                : speedup_between(copy, &modes->totals[at]);
  found.over_copy = found.gains[mode_of(found.best)];
  return found;
}

bool mode_beats_copy(const mode_ranking *found, memory_mode mode) {
  return names_find(found->winners, mode_names[MODE_COPY]) < 0 &&
         judge_speedup(found->gains[mode], DEFAULT_THRESHOLD) == TREND_FASTER;
}

const char *winners_words(const mode_ranking *found, arena *pool) {
  if (found->winner_count < 2)
    return found->winner_count ? found->winners[0] : "none: the modes did different work";
  text words = {0};
  text_add(&words, "tie: ");
  names_join(&words, found->winners);
  text_format(&words, " (%s)", tie_words(found->tie_bound, pool));
  return keep_text(&words, pool);
}

/* The row to compare the winner with: copy if it lost, else the fastest mode that lost. NULL if all
 * modes tie. */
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

static mode_ranking rank_if_same_work(const contenders *modes) {
  mode_ranking found = rank(modes);
  for (size_t at = 0; at < modes->count; at++)
    if (did_other_work(found.best, modes->rows[at]))
      return no_ranking(found.best);
  const row *loser = main_loser(modes, &found);
  found.lead_is_in_kernels =
      loser && !row_is_frames(loser) && rows_agree(loser, found.best, ONLY(TUNING)) &&
      2 * gap(loser, found.best, COLUMN_KERNEL_MS) > gap(loser, found.best, COLUMN_TOTAL_MS);
  return found;
}

mode_ranking rank_case(row_list rows, arena *pool) {
  grouping groups = group_rows(rows, ONLY(MEMORY), pool);
  contenders modes = contenders_of(groups, pool);
  mode_ranking found = rank_if_same_work(&modes);
  for (size_t at = 0; at < groups.count; at++) {
    const row *fastest = fastest_row(groups.items[at]);
    found.rows[mode_of(fastest)] = fastest;
    found.has_unverified |= row_is_unverified(fastest);
  }
  found.sweeps_knobs = rows.count > groups.count && varying_columns(rows, ONLY(TUNING));
  return found;
}

/* Several benchmarks with one case each are taken for the stages of a program, which must use one
 * mode throughout. Ranks the modes by the sum of the stages' times. */
static mode_ranking rank_sum(row_list rows, size_t cases, arena *pool) {
  contenders sums = {0};
  bool are_stages = cases > 1 && group_rows(rows, ONLY(BENCHMARK), pool).count == cases &&
                    !varying_columns(rows, ONLY(DEVICE));
  grouping modes = group_rows(are_stages ? rows : (row_list){0}, ONLY(MEMORY), pool);
  for (const row_list *mode = modes.items; mode < modes.items + modes.count; mode++) {
    if (mode->count != cases || group_rows(*mode, ONLY(BENCHMARK), pool).count != cases)
      continue;
    row *whole = arena_allocate(pool, 1, sizeof *whole);
    sums.totals[sums.count] = sum_times(*mode, pool);
    whole->cells[COLUMN_MEMORY] = mode->items[0]->cells[COLUMN_MEMORY];
    row_set_number(whole, COLUMN_TOTAL_MS, sums.totals[sums.count].estimate.middle, pool);
    sums.rows[sums.count++] = whole;
  }
  return sums.count > 1 ? rank(&sums) : (mode_ranking){0};
}

row_list rows_to_rank(row_list rows, arena *pool) {
  row_list measured = rows_measured(rows, NULL, pool), kept = {measured.items, 0};
  for (const row **each = measured.items; each < measured.items + measured.count; each++)
    if (cell_is(*each, COLUMN_SCOPE, "end-to-end") && row_total(*each).middle > 0 &&
        names_find(mode_names, row_text(*each, COLUMN_MEMORY)) >= 0)
      kept.items[kept.count++] = *each;
  return kept;
}

mode_rankings rank_modes(row_list rows, arena *pool) {
  rows = rows_to_rank(rows, pool);
  grouping cases = group_rows(rows, RANKED_CASE_SET, pool);
  mode_rankings found = {.items = arena_allocate(pool, cases.count, sizeof *found.items)};
  bool can_add_up = true;
  for (const row_list *each = cases.items; each < cases.items + cases.count; each++) {
    if (!varying_columns(*each, ONLY(MEMORY)))
      continue;
    mode_ranking *ranked = &found.items[found.count++];
    *ranked = rank_case(*each, pool);
    can_add_up = can_add_up && ranked->winner_count && !ranked->has_unverified &&
                 !row_is_weighted(ranked->best);
  }
  if (can_add_up)
    found.sum = rank_sum(rows, cases.count, pool);
  return found;
}
