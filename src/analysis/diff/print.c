/* Prints a comparison for a terminal or as Markdown: setting, cases, means and counts. */
#include "analysis/diff/print.h"

#include "analysis/diff/setting.h"
#include "analysis/figures.h"
#include "analysis/markup.h"
#include "base/table.h"

#include <math.h>
#include <string.h>

enum { SHORT_PARAMS = 20 };

/* A table in either style. */
typedef struct {
  diff_style style;
  table aligned;
  text line;
  size_t cells;
} grid;

static void add_markdown_rule(grid *out) {
  for (const char *at = out->aligned.alignment; *at; at++)
    text_add(&out->line, *at == 'r' ? "|--:" : "|---");
  text_add(&out->line, "|\n");
}

static void add_cell(grid *out, colour shade, const char *string) {
  if (!out->style.is_markdown) {
    table_add(&out->aligned, out->style.is_terminal ? shade : COLOUR_NONE, "%s", string);
    return;
  }
  size_t across = strlen(out->aligned.alignment);
  const char *stress = shade == COLOUR_RED && string[0] ? "**" : "";
  text_add(&out->line, "| ");
  text_add(&out->line, stress);
  markdown_add_text(&out->line, string);
  text_add(&out->line, stress);
  text_add(&out->line, ++out->cells % across ? " " : " |\n");
  if (out->cells == across)
    add_markdown_rule(out);
}

static void add_titles(grid *out, const char *const *titles) {
  for (; *titles; titles++)
    add_cell(out, COLOUR_BOLD, *titles);
}

static void finish(grid *out) {
  fputs(text_string(&out->line), out->style.stream);
  table_print(&out->aligned, out->style.stream, "  ");
  fputc('\n', out->style.stream);
  text_free(&out->line);
}

/* A paragraph, or for COLOUR_BOLD a heading. */
static void say(diff_style style, colour shade, const char *sentence) {
  text safe = {0}, line = {0};
  (style.is_markdown ? markdown_add_text : text_add_printable)(&safe, sentence);
  if (style.is_markdown)
    text_format(&line, "%s%s", shade == COLOUR_BOLD ? "### " : "", text_string(&safe));
  else
    text_add_coloured(&line, style.stream, shade, text_string(&safe));
  fprintf(style.stream, "%s\n\n", text_string(&line));
  text_free(&safe);
  text_free(&line);
}

static void print_setting(const comparison *both, diff_style style, arena *pool) {
  setting_changes changes;
  find_setting_changes(&changes, both, pool);
  if (!changes.count)
    return;
  grid out = {style, .aligned = {.alignment = "lllr"}};
  add_titles(&out, CLS_WORDS("setting", "base", "other", "cases"));
  for (const setting_change *each = changes.items; each < changes.items + changes.count; each++) {
    add_cell(&out, COLOUR_YELLOW, each->name);
    add_cell(&out, COLOUR_NONE,
             !each->before     ? "(various)"
             : each->before[0] ? each->before
                               : "(none)");
    add_cell(&out, COLOUR_NONE,
             !each->before    ? "(various)"
             : each->after[0] ? each->after
                              : "(none)");
    add_cell(&out, COLOUR_NONE, arena_format(pool, "%zu", each->cases));
  }
  finish(&out);
}

static colour verdict_colour(verdict outcome) {
  if (outcome == VERDICT_FASTER || outcome == VERDICT_FIXED)
    return COLOUR_GREEN;
  return verdict_is_regression(outcome) ? COLOUR_RED
         : outcome == VERDICT_UNCLEAR   ? COLOUR_YELLOW
                                        : COLOUR_NONE;
}

static void add_speedup(grid *out, interval speedup) {
  char noise[32] = "";
  double percent = 100 * (sqrt(speedup.high / speedup.low) - 1);
  if (!isnan(percent))
    snprintf(noise, sizeof noise, "±%d%%", (int)fmin(round(percent), 999));
  add_cell(out, COLOUR_NONE, FIGURE(speedup.middle));
  add_cell(out, COLOUR_NONE, noise);
}

static void add_case(grid *out, const pair *match, column_set shown, const char *params) {
  FOR_EACH_COLUMN (each, shown)
    add_cell(out, COLOUR_NONE, each == COLUMN_PARAMS ? params : row_text(match->shown, each));
  const row *sides[] = {match->base, match->other};
  for (size_t at = 0; at < 2; at++)
    add_cell(out, COLOUR_NONE, sides[at] ? FIGURE(row_number(sides[at], COLUMN_VALUE)) : "");
  const row *measured = match->base && row_is_ok(match->base) ? match->base : match->shown;
  add_cell(out, COLOUR_NONE, row_text(measured, COLUMN_UNIT));
  add_speedup(out, match->speedup);
  add_speedup(out, match->total_speedup);
  add_cell(out, verdict_colour(match->outcome), verdict_names[match->outcome]);
  add_cell(out, COLOUR_NONE, match->note);
}

/* Says the long parameters that all of a benchmark's cases share; returns each row's others. */
static const char **own_params(row_list rows, diff_style style, arena *pool) {
  grouping benchmarks = group_rows(rows, ONLY(BENCHMARK), pool);
  bool *is_said = arena_allocate(pool, benchmarks.count, sizeof *is_said);
  for (size_t at = 0; at < benchmarks.count; at++) {
    const row *first = benchmarks.items[at].items[0];
    const char *params = row_text(first, COLUMN_PARAMS);
    is_said[at] =
        strlen(params) > SHORT_PARAMS && !varying_columns(benchmarks.items[at], ONLY(PARAMS));
    if (is_said[at])
      say(style, COLOUR_NONE,
          arena_format(pool, "All of %s: %s", row_text(first, COLUMN_BENCHMARK), params));
  }
  const char **own = arena_allocate(pool, rows.count, sizeof *own);
  for (size_t at = 0; at < rows.count; at++)
    own[at] = is_said[benchmarks.group_of[at]] ? "" : row_text(rows.items[at], COLUMN_PARAMS);
  return own;
}

/* What all the cases share is said once, to keep the table narrow. */
static void print_cases(const comparison *both, diff_style style, arena *pool) {
  row_list rows = {arena_allocate(pool, both->count, sizeof *rows.items), both->count};
  bool has_notes = false;
  for (size_t at = 0; at < both->count; at++) {
    rows.items[at] = both->pairs[at].shown;
    has_notes |= both->pairs[at].note[0] != '\0';
  }
  column_set shown = varying_columns(rows, CASE_SET) | ONLY(BENCHMARK) | ONLY(SIZE);
  const char *shared = row_cells(rows.items[0], CASE_SET & ~shown, ", ", pool);
  if (shared[0])
    say(style, COLOUR_NONE, arena_format(pool, "All cases: %s", shared));
  const char **params = shown & ONLY(PARAMS) ? own_params(rows, style, pool) : NULL;
  int named = __builtin_popcountll(shown);
  grid out = {style, .aligned = {.alignment = arena_format(pool, "%.*srrlrrrrll", named,
                                                           "llllllllllllllll")}};
  FOR_EACH_COLUMN (each, shown)
    add_cell(&out, COLOUR_BOLD, columns[each].name);
  add_titles(&out, CLS_WORDS("base", "other", "unit", "speedup", "", "total", "", "verdict",
                             has_notes ? "note" : ""));
  for (size_t at = 0; at < both->count; at++)
    add_case(&out, &both->pairs[at], shown, params ? params[at] : "");
  finish(&out);
}

static void add_mean(grid *out, interval mean, arena *pool) {
  colour shade = mean.high < 1 ? COLOUR_RED : mean.low > 1 ? COLOUR_GREEN : COLOUR_NONE;
  bool is_known = !isnan(mean.middle);
  add_cell(out, shade, is_known ? arena_format(pool, "%.3f", mean.middle) : "");
  add_cell(out, COLOUR_NONE,
           is_known ? arena_format(pool, "%.3f to %.3f", mean.low, mean.high) : "");
}

static void print_means(const comparison *both, diff_style style, arena *pool) {
  size_t count = 0;
  const mean_speedup *means = mean_speedups(both, &count, pool);
  if (!count)
    return;
  grid out = {style, .aligned = {.alignment = "lrrlrl"}};
  add_titles(&out, CLS_WORDS("geometric mean", "cases", "speedup", "95% interval", "total",
                             "95% interval"));
  for (const mean_speedup *each = means; each < means + count; each++) {
    add_cell(&out, each->benchmark ? COLOUR_NONE : COLOUR_BOLD,
             each->benchmark ? each->benchmark : "overall");
    add_cell(&out, COLOUR_NONE, arena_format(pool, "%zu", each->count));
    add_mean(&out, each->speedup, pool);
    add_mean(&out, each->total_speedup, pool);
  }
  finish(&out);
}

static void warn_of_repeat(const side *owner, diff_style style, arena *pool) {
  if (owner->repeat)
    say(style, COLOUR_YELLOW,
        arena_format(pool,
                     "%s:%zu repeats an earlier case. Repeats are matched in order; a label on "
                     "each entry would tell them apart.",
                     owner->file->path, owner->file->lines[owner->repeat - owner->file->rows]));
}

static void print_counts(const comparison *both, diff_style style, arena *pool) {
  text counts = {0};
  for (verdict each = 0; each < VERDICT_COUNT; each++)
    if (both->verdicts[each])
      text_format(&counts, "%s%zu %s", counts.length ? ", " : "", both->verdicts[each],
                  verdict_names[each]);
  say(style, COLOUR_NONE, counts.length ? counts.bytes : "No rows");
  text_free(&counts);
  warn_of_repeat(&both->base, style, pool);
  warn_of_repeat(&both->other, style, pool);
  if (!both->matched)
    say(style, COLOUR_YELLOW, "No row matched: the sides have no working case in common.");
  if (both->single_round)
    say(style, COLOUR_YELLOW,
        arena_format(pool,
                     "%zu of %zu cases ran in a single round, which understates noise. To gate, "
                     "--set rounds=5.",
                     both->single_round, both->matched));
  else if (both->verdicts[VERDICT_UNCLEAR])
    say(style, COLOUR_YELLOW,
        "An unclear case could hide a change. More rounds, or a quieter machine, would settle it.");
  if (both->ignored == ONLY(MEMORY) && both->verdicts[VERDICT_SLOWER])
    say(style, COLOUR_NONE, "Slower kernels alone make a verdict slower. Choose a mode by total.");
}

void diff_print(const comparison *both, diff_style style) {
  arena pool = {0};
  say(style, COLOUR_BOLD,
      arena_format(&pool, "%s (other) against %s (base)", both->other.name, both->base.name));
  print_setting(both, style, &pool);
  if (style.lists_cases && both->count)
    print_cases(both, style, &pool);
  print_means(both, style, &pool);
  print_counts(both, style, &pool);
  arena_free(&pool);
}
