/* Prints a comparison for a terminal or as Markdown: setting, cases, means and counts. */
#include "analysis/diff/print.h"

#include "analysis/diff/setting.h"
#include "analysis/figures.h"
#include "analysis/models/print.h"
#include "analysis/summary/knobs.h"
#include "analysis/wording.h"

#include <math.h>
#include <string.h>

enum { SHORT_PARAMS = 20 };

static void print_setting(const comparison *both, text_style style, arena *pool) {
  setting_changes changes;
  find_setting_changes(&changes, both, pool);
  if (!changes.count)
    return;
  grid out = {style, .aligned = {.alignment = "lllr"}};
  grid_add_titles(&out, CLS_WORDS("setting", "base", "other", "cases"));
  for (const setting_change *each = changes.items; each < changes.items + changes.count; each++) {
    grid_add(&out, COLOUR_YELLOW, each->name);
    grid_add(&out, COLOUR_NONE,
             !each->before     ? "(various)"
             : each->before[0] ? each->before
                               : "(none)");
    grid_add(&out, COLOUR_NONE,
             !each->before    ? "(various)"
             : each->after[0] ? each->after
                              : "(none)");
    grid_add(&out, COLOUR_NONE, arena_format(pool, "%zu", each->cases));
  }
  grid_print(&out);
}

/* Shows what each --side ran on even where they agree, which may mean that a variable had no
 * effect. */
static void print_origin(side which, text_style style, arena *pool) {
  if (which.rows.count)
    print_paragraph(style, COLOUR_NONE,
                    arena_format(pool, "%s ran on %s, driver %s",
                                 row_text(which.rows.items[0], COLUMN_SIDE),
                                 row_text(which.rows.items[0], COLUMN_DEVICE),
                                 row_text(which.rows.items[0], COLUMN_DRIVER)));
}

static bool sweeps_knobs(row_list rows, arena *pool) {
  return group_rows(rows, CASE_SET | ONLY(TUNING), pool).count >
         group_rows(rows, CASE_SET, pool).count;
}

static void add_speedup(grid *out, interval speedup) {
  char noise[32] = "";
  double percent = 100 * (sqrt(speedup.high / speedup.low) - 1);
  if (isfinite(percent))
    snprintf(noise, sizeof noise, "±%d%%", (int)fmin(round(percent), 999));
  grid_add(out, COLOUR_NONE, FIGURE(speedup.middle));
  grid_add(out, COLOUR_NONE, noise);
}

/* Both units, if the two values have different ones. */
static const char *unit_of(const pair *match, arena *pool) {
  if (!match->base || !row_has_figures(match->base))
    return row_text(match->shown, COLUMN_UNIT);
  const char *unit = row_text(match->base, COLUMN_UNIT);
  if (!match->other || !row_has_figures(match->other) ||
      rows_agree(match->base, match->other, ONLY(UNIT)))
    return unit;
  return arena_format(pool, "%s, %s", unit, row_text(match->other, COLUMN_UNIT));
}

static void add_case(grid *out, const pair *match, column_set shown, const char *params,
                     bool lists_settings, arena *pool) {
  FOR_EACH_COLUMN (each, shown)
    grid_add(out, COLOUR_NONE, each == COLUMN_PARAMS ? params : row_text(match->shown, each));
  if (lists_settings)
    grid_add(out, COLOUR_NONE, match->settings);
  const row *sides[] = {match->base, match->other};
  for (size_t at = 0; at < 2; at++)
    grid_add(out, COLOUR_NONE, sides[at] ? FIGURE(row_number(sides[at], COLUMN_VALUE)) : "");
  grid_add(out, COLOUR_NONE, unit_of(match, pool));
  add_speedup(out, match->speedup);
  add_speedup(out, match->total_speedup);
  grid_add(out, verdict_colour(match->outcome), verdict_names[match->outcome]);
  grid_add(out, COLOUR_NONE, match->note);
}

/* Prints long parameters once if all of a benchmark's cases share them. Returns the parameters to
 * show in each row, which are empty for those benchmarks. */
static const char **own_params(row_list rows, text_style style, arena *pool) {
  grouping benchmarks = group_rows(rows, ONLY(BENCHMARK), pool);
  bool *is_printed = arena_allocate(pool, benchmarks.count, sizeof *is_printed);
  for (size_t at = 0; at < benchmarks.count; at++) {
    const row *first = benchmarks.items[at].items[0];
    const char *params = row_text(first, COLUMN_PARAMS);
    is_printed[at] =
        strlen(params) > SHORT_PARAMS && !varying_columns(benchmarks.items[at], ONLY(PARAMS));
    if (is_printed[at])
      print_paragraph(
          style, COLOUR_NONE,
          arena_format(pool, "All of %s: %s", row_text(first, COLUMN_BENCHMARK), params));
  }
  const char **own = arena_allocate(pool, rows.count, sizeof *own);
  for (size_t at = 0; at < rows.count; at++)
    own[at] = is_printed[benchmarks.group_of[at]] ? "" : row_text(rows.items[at], COLUMN_PARAMS);
  return own;
}

/* Columns that are the same in all cases are printed once above, to keep the table narrow. */
static void print_cases(const comparison *both, text_style style, arena *pool) {
  row_list rows = {arena_allocate(pool, both->count, sizeof *rows.items), both->count};
  bool has_notes = false, lists_settings = false;
  for (size_t at = 0; at < both->count; at++) {
    rows.items[at] = both->pairs[at].shown;
    has_notes |= both->pairs[at].note[0] != '\0';
    lists_settings |= both->pairs[at].settings[0] != '\0';
  }
  column_set shown = varying_columns(rows, CASE_SET) | ONLY(BENCHMARK) | ONLY(SIZE);
  const char *shared = case_name(rows.items[0], CASE_SET & ~shown, ", ", pool);
  if (shared[0])
    print_paragraph(style, COLOUR_NONE, arena_format(pool, "All cases: %s", shared));
  const char **params = shown & ONLY(PARAMS) ? own_params(rows, style, pool) : NULL;
  int named = __builtin_popcountll(shown) + lists_settings;
  grid out = {style, .aligned = {.alignment = arena_format(pool, "%.*srrlrrrrll", named,
                                                           "llllllllllllllll")}};
  FOR_EACH_COLUMN (each, shown)
    grid_add(&out, COLOUR_BOLD, columns[each].name);
  if (lists_settings)
    grid_add(&out, COLOUR_BOLD, "settings");
  grid_add_titles(&out, CLS_WORDS("base", "other", "unit", "speedup", "", "total", "", "verdict",
                                  has_notes ? "note" : ""));
  for (size_t at = 0; at < both->count; at++)
    add_case(&out, &both->pairs[at], shown, params ? params[at] : "", lists_settings, pool);
  grid_print(&out);
}

static void add_mean(grid *out, interval mean, arena *pool) {
  colour shade = mean.high < 1 ? COLOUR_RED : mean.low > 1 ? COLOUR_GREEN : COLOUR_NONE;
  bool is_known = !isnan(mean.middle);
  grid_add(out, shade, is_known ? arena_format(pool, "%.3f", mean.middle) : "");
  grid_add(out, COLOUR_NONE,
           isfinite(mean.high) ? arena_format(pool, "%.3f to %.3f", mean.low, mean.high) : "");
}

static void print_means(const comparison *both, text_style style, arena *pool) {
  size_t count = 0;
  const mean_speedup *means = mean_speedups(both, &count, pool);
  if (!count)
    return;
  grid out = {style, .aligned = {.alignment = "lrrlrl"}};
  grid_add_titles(&out, CLS_WORDS("geometric mean", "cases", "speedup", "95% interval", "total",
                                  "95% interval"));
  for (const mean_speedup *each = means; each < means + count; each++) {
    grid_add(&out, each->benchmark ? COLOUR_NONE : COLOUR_BOLD,
             each->benchmark ? each->benchmark : "overall");
    grid_add(&out, COLOUR_NONE, arena_format(pool, "%zu", each->count));
    add_mean(&out, each->speedup, pool);
    add_mean(&out, each->total_speedup, pool);
  }
  grid_print(&out);
  interval overall = slower_mean(&means[count - 1], both->threshold);
  if (!isnan(overall.middle))
    print_paragraph(
        style, COLOUR_RED,
        arena_format(pool, "The overall mean is %.1f%% slower.", 100 * (1 / overall.middle - 1)));
}

static void warn_of_repeat(const comparison *both, text_style style, arena *pool) {
  const results *file = both->base.file;
  if (both->repeat)
    print_paragraph(
        style, COLOUR_YELLOW,
        arena_format(pool,
                     "%s:%zu repeats an earlier case. Repeats are matched in order; a label on "
                     "each entry would tell them apart.",
                     file->path, file->lines[both->repeat - file->rows]));
}

static void print_counts(const comparison *both, text_style style, arena *pool) {
  print_paragraph(style, COLOUR_NONE, both->count ? verdict_counts(both, pool) : "No rows");
  warn_of_repeat(both, style, pool);
  if (!both->matched)
    print_paragraph(style, COLOUR_YELLOW, "No row matched: no case ran on both sides.");
  if (both->single_round)
    print_paragraph(
        style, COLOUR_YELLOW,
        arena_format(
            pool,
            "%zu of %zu cases ran in a single round, which shows nothing of the noise between "
            "processes, so only a very large change can be called. Run them with rounds: auto.",
            both->single_round, both->matched));
  else if (both->verdicts[VERDICT_UNCLEAR])
    print_paragraph(
        style, COLOUR_YELLOW,
        "An unclear case could hide a change. More rounds, or a quieter machine, would show it.");
  if (both->ignored == ONLY(MEMORY) && both->verdicts[VERDICT_SLOWER])
    print_paragraph(
        style, COLOUR_NONE,
        "A mode with slower kernels is called slower even if its total is better. To choose a "
        "mode, use runner summary.");
}

void diff_print(const comparison *both, text_style style, bool lists_cases) {
  arena pool = {0};
  print_paragraph(
      style, COLOUR_BOLD,
      arena_format(&pool, "%s (other) against %s (base)", both->other.name, both->base.name));
  if (both->ignored == ONLY(SIDE)) {
    print_origin(both->base, style, &pool);
    print_origin(both->other, style, &pool);
  }
  print_setting(both, style, &pool);
  if (lists_cases && both->count)
    print_cases(both, style, &pool);
  row_list rows = rows_joined(both->base.rows, both->other.rows, &pool);
  if (both->ignored == ONLY(VARIANT) && sweeps_knobs(rows, &pool))
    print_best_knobs(rows, style, &pool);
  print_means(both, style, &pool);
  print_model_changes(both, style, lists_cases, &pool);
  print_counts(both, style, &pool);
  const char *caveat = half_caveat(rows, &pool);
  if (caveat)
    print_paragraph(style, COLOUR_YELLOW, caveat);
  arena_free(&pool);
}
