/* Lists each variant's fastest row, or all of its rows, and how each stands against the fastest. */
#include "analysis/summary/knobs.h"

#include "analysis/compare/row_measurement.h"
#include "analysis/descriptor.h"
#include "analysis/figures.h"
#include "analysis/wording.h"

#include <stdlib.h>

#define PROBLEM_SET ((CASE_SET & ~ONLY(VARIANT)) | ONLY(DEVICE))

static const char *standing_of(const row *own, const row *best, arena *pool) {
  if (row_is_unverified(own))
    return "unverified";
  if (own == best)
    return "fastest";
  interval lead = rows_speedup(own, best, OF_VALUE);
  trend verdict = judge_speedup(lead, DEFAULT_THRESHOLD);
  if (verdict == TREND_FASTER)
    return arena_format(pool, "%.2fx slower", lead.middle);
  return verdict == TREND_SAME ? "ties" : "unclear";
}

/* How many other tunings are not clearly slower than the best. */
static size_t count_ties(row_list tunings, const row *best) {
  size_t ties = 0;
  for (const row **each = tunings.items; each < tunings.items + tunings.count; each++)
    ties += !rows_agree(*each, best, ONLY(TUNING)) && rows_agree(*each, best, ONLY(STATUS)) &&
            judge_speedup(rows_speedup(*each, best, OF_VALUE), DEFAULT_THRESHOLD) != TREND_FASTER;
  return ties;
}

static void add_line(grid *out, const char *name, const row *own, const char *knobs,
                     const row *best, arena *pool) {
  grid_add(out, COLOUR_NONE, name);
  grid_add(out, own == best ? COLOUR_GREEN : COLOUR_NONE, row_text(own, COLUMN_VARIANT));
  grid_add(out, COLOUR_NONE, knobs);
  grid_add(out, COLOUR_NONE, FIGURE(row_number(own, COLUMN_VALUE)));
  grid_add(out, COLOUR_NONE, row_text(own, COLUMN_UNIT));
  grid_add(out, COLOUR_NONE, standing_of(own, best, pool));
}

static void add_problem(grid *out, row_list rows, const char *name, arena *pool) {
  grouping variants = group_rows(rows, ONLY(VARIANT), pool);
  const row *best = fastest_row(rows);
  for (const row_list *each = variants.items; each < variants.items + variants.count; each++) {
    const row *own = fastest_row(*each);
    size_t ties = count_ties(*each, own);
    add_line(out, name, own,
             arena_format(pool, ties ? "%s (ties with %zu more)" : "%s",
                          row_text(own, COLUMN_TUNING), ties),
             best, pool);
  }
}

static int by_speed(const void *left, const void *right) {
  const row *a = *(const row *const *)left, *b = *(const row *const *)right;
  return row_beats(b, a) - row_beats(a, b);
}

static void add_ranking(grid *out, row_list rows, const char *name, arena *pool) {
  qsort(rows.items, rows.count, sizeof *rows.items, by_speed);
  for (size_t at = 0; at < rows.count; at++)
    add_line(out, name, rows.items[at], row_text(rows.items[at], COLUMN_TUNING), rows.items[0],
             pool);
}

/* A table of the problems whose rows differ in the columns `compared`. */
typedef struct {
  const char *title, *knobs_title;
  column_set problem, compared;
  void (*add_problem)(grid *out, row_list rows, const char *name, arena *pool);
} knob_table;

static bool print_problems(const knob_table *kind, row_list rows, text_style style, arena *pool) {
  rows = rows_measured(rows, NULL, pool);
  grouping problems = group_rows(rows, kind->problem | ONLY(UNIT), pool);
  row_list firsts = {arena_allocate(pool, problems.count, sizeof *firsts.items), 0};
  for (size_t at = 0; at < problems.count; at++) {
    if (varying_columns(problems.items[at], kind->compared)) {
      problems.items[firsts.count] = problems.items[at];
      firsts.items[firsts.count++] = problems.items[at].items[0];
    }
  }
  if (!firsts.count)
    return false;
  column_set shown = ONLY(BENCHMARK) | ONLY(SIZE) | varying_columns(firsts, kind->problem);
  firsts = rows_with_changed_params(firsts, pool);
  print_table_title(style, kind->title);
  grid out = {style, .aligned = {.alignment = "lllrll"}};
  grid_add_titles(&out, CLS_WORDS("case", "variant", kind->knobs_title, "value", "", ""));
  for (size_t at = 0; at < firsts.count; at++)
    kind->add_problem(&out, problems.items[at], case_name(firsts.items[at], shown, " ", pool),
                      pool);
  grid_print(&out);
  return true;
}

bool print_best_knobs(row_list rows, text_style style, arena *pool) {
  const knob_table best = {"Fastest variant and knobs, by value", "best knobs", PROBLEM_SET,
                           ONLY(VARIANT) | ONLY(TUNING), add_problem};
  return print_problems(&best, rows, style, pool);
}

void print_knob_ranking(row_list rows, text_style style, arena *pool) {
  const knob_table all = {"Ranking of knobs, by value", "knobs", PROBLEM_SET | ONLY(VARIANT),
                          ONLY(TUNING), add_ranking};
  print_problems(&all, rows, style, pool);
}
