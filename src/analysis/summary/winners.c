/* Ranks a case's memory modes by total time. */
#include "analysis/summary/winners.h"

#include "analysis/compare/verdict.h"
#include "analysis/figures.h"
#include "base/table.h"

/* One process's samples understate the noise, so a smaller lead is a tie whatever they say. */
static const double least_lead = 0.02;

static trend against(const row *other, const row *best) {
  if (other == best)
    return TREND_SAME;
  return judge_speedup(speedup_between(row_total(best), row_total(other), true), least_lead);
}

static void add_case(table *grid, const char *name, row_list modes) {
  const row *best = modes.items[0], *copy = NULL;
  for (size_t at = 0; at < modes.count; at++) {
    if (row_total(modes.items[at]).middle < row_total(best).middle)
      best = modes.items[at];
    if (cell_is(modes.items[at], COLUMN_MEMORY, "copy"))
      copy = modes.items[at];
  }
  text names = {0};
  text_add(&names, row_text(best, COLUMN_MEMORY));
  size_t alone = names.length;
  for (size_t at = 0; at < modes.count; at++)
    if (modes.items[at] != best && against(modes.items[at], best) != TREND_SLOWER)
      text_format(&names, ", %s", row_text(modes.items[at], COLUMN_MEMORY));
  table_add(grid, COLOUR_NONE, "%s", name);
  table_add(grid, names.length > alone ? COLOUR_NONE : COLOUR_GREEN, "%s%s",
            names.length > alone ? "tie: " : "", text_string(&names));
  table_add(grid, COLOUR_NONE, "%s", FIGURE(row_total(best).middle));
  table_add(grid, COLOUR_NONE, "%s", copy ? FIGURE(row_total(copy).middle) : "-");
  if (copy && against(copy, best) == TREND_SLOWER)
    table_add(grid, COLOUR_NONE, "%.2fx", row_total(copy).middle / row_total(best).middle);
  else if (copy)
    table_add(grid, COLOUR_NONE, "%s", against(copy, best) == TREND_SAME ? "no gain" : "unclear");
  else
    table_add(grid, COLOUR_NONE, "-");
  text_free(&names);
}

/* A row with the first one's cells, and the totals of all. */
static const row *summed(row_list stages, arena *pool) {
  interval sum = {0, 0, 0};
  for (size_t at = 0; at < stages.count; at++) {
    interval total = row_total(stages.items[at]);
    sum = (interval){sum.middle + total.middle, sum.low + total.low, sum.high + total.high};
  }
  row *whole = arena_allocate(pool, 1, sizeof *whole);
  *whole = *stages.items[0];
  whole->cells[COLUMN_TOTAL_MS] = arena_format(pool, "%.9g", sum.middle);
  whole->cells[COLUMN_TOTAL_LOW_MS] = arena_format(pool, "%.9g", sum.low);
  whole->cells[COLUMN_TOTAL_HIGH_MS] = arena_format(pool, "%.9g", sum.high);
  return whole;
}

/* One case each of several benchmarks reads as a program's stages, which must share one mode. */
static void add_sum(table *grid, row_list rows, size_t cases, arena *pool) {
  if (cases < 2 || group_rows(rows, ONLY(BENCHMARK), pool).count != cases ||
      varying_columns(rows, ONLY(DEVICE) | ONLY(HOST)))
    return;
  grouping modes = group_rows(rows, ONLY(MEMORY), pool);
  row_list sums = {arena_allocate(pool, modes.count, sizeof *sums.items), 0};
  for (const row_list *mode = modes.items; mode < modes.items + modes.count; mode++)
    if (mode->count == cases && group_rows(*mode, ONLY(BENCHMARK), pool).count == cases)
      sums.items[sums.count++] = summed(*mode, pool);
  if (sums.count > 1)
    add_case(grid, arena_format(pool, "sum of the %zu", cases), sums);
}

void print_winning_modes(FILE *stream, row_list rows) {
  arena pool = {0};
  row_list whole = rows_measured(rows, NULL, &pool);
  size_t kept = 0;
  for (size_t at = 0; at < whole.count; at++)
    if (cell_is(whole.items[at], COLUMN_SCOPE, "end-to-end"))
      whole.items[kept++] = whole.items[at];
  whole.count = kept;
  column_set naming = (CASE_SET & ~ONLY(MEMORY)) | ONLY(DEVICE) | ONLY(HOST) | ONLY(BUILD_OPTIONS);
  grouping cases = group_rows(whole, naming | ONLY(TUNING), &pool);
  bool sweeps_knobs = group_rows(whole, naming, &pool).count < cases.count;
  column_set shown = ONLY(BENCHMARK) | ONLY(SIZE) | varying_columns(whole, naming) |
                     (sweeps_knobs ? ONLY(TUNING) : 0);
  table grid = {.alignment = "llrrr"};
  for (size_t at = 0; at < cases.count; at++) {
    if (!varying_columns(cases.items[at], ONLY(MEMORY)))
      continue;
    if (grid.count == 0) {
      fputs("\nFastest memory mode, end to end:\n", stream);
      table_add_titles(&grid, CLS_WORDS("case", "winner", "total ms", "copy ms", "over copy"));
    }
    add_case(&grid, row_cells(cases.items[at].items[0], shown, " ", &pool), cases.items[at]);
  }
  add_sum(&grid, whole, cases.count, &pool);
  table_print(&grid, stream, "  ");
  arena_free(&pool);
}
