/* Ranks a case's memory modes by total time. */
#include "analysis/winners.h"

#include "analysis/figures.h"
#include "analysis/judge.h"
#include "base/table.h"

/* One process's samples understate the noise, so a smaller lead is a tie whatever they say. */
static const double least_lead = 0.02;

static bool is_behind(const row *other, const row *best) {
  return judge_speedup(speedup_between(row_total(best), row_total(other), true), least_lead) ==
         TREND_SLOWER;
}

static void add_case(table *grid, row_list modes, column_set shown, arena *pool) {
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
    if (modes.items[at] != best && !is_behind(modes.items[at], best))
      text_format(&names, ", %s", row_text(modes.items[at], COLUMN_MEMORY));
  table_add(grid, COLOUR_NONE, "%s", row_cells(best, shown, " ", pool));
  table_add(grid, names.length > alone ? COLOUR_NONE : COLOUR_GREEN, "%s%s",
            names.length > alone ? "tie: " : "", text_string(&names));
  table_add(grid, COLOUR_NONE, "%s", FIGURE(row_total(best).middle));
  table_add(grid, COLOUR_NONE, "%s", copy ? FIGURE(row_total(copy).middle) : "-");
  if (copy && is_behind(copy, best))
    table_add(grid, COLOUR_NONE, "%.2fx", row_total(copy).middle / row_total(best).middle);
  else
    table_add(grid, COLOUR_NONE, "%s", copy ? "no gain" : "-");
  text_free(&names);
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
    add_case(&grid, cases.items[at], shown, &pool);
  }
  table_print(&grid, stream, "  ");
  arena_free(&pool);
}
