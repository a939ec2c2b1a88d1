/* Prints a table for each device, or one CSV for all. */
#include "analysis/trend/print.h"

#include "analysis/descriptor.h"
#include "analysis/figures.h"
#include "analysis/wording.h"
#include "results/csv_write.h"

#include <math.h>

static const char *step_cell(const finding *each, column which) {
  const row *first = finding_step_row(each);
  return first ? row_text(first, which) : "";
}

static const char *settings_of(const finding *each, arena *pool) {
  return row_settings(each->latest, each->series->settings, pool);
}

static void add_line(grid *out, const finding *each, const char *name, arena *pool) {
  const char *settings = settings_of(each, pool);
  colour shade = finding_is_regression(each)                         ? COLOUR_RED
                 : finding_has_change(each) && each->change.size > 0 ? COLOUR_GREEN
                                                                     : COLOUR_NONE;
  grid_add(out, COLOUR_NONE, arena_format(pool, "%s%s%s", name, settings[0] ? " " : "", settings));
  grid_add(out, COLOUR_NONE, arena_format(pool, "%zu", each->measured.count));
  grid_add(out, shade, finding_word(each));
  grid_add(out, shade, FIGURE(exp(each->change.size)));
  grid_add(out, COLOUR_NONE, finding_has_change(each) ? columns[each->figure].name : "");
  grid_add(out, COLOUR_NONE, finding_since(each));
  grid_add(out, COLOUR_NONE, step_cell(each, COLUMN_DRIVER));
  grid_add(out, COLOUR_NONE, step_cell(each, COLUMN_TAGS));
  grid_add(out, each->is_broken ? COLOUR_RED : COLOUR_YELLOW, finding_note(each, pool));
}

static void print_counts(const finding *items, size_t count, text_style style, arena *pool) {
  size_t shapes[SHAPE_DRIFT + 1] = {0}, regressions = 0;
  for (size_t at = 0; at < count; at++) {
    shapes[items[at].change.shape]++;
    regressions += finding_is_regression(&items[at]);
  }
  print_paragraph(style, regressions ? COLOUR_RED : COLOUR_NONE,
                  arena_format(pool,
                               "%zu steady, %zu with a step, %zu with a drift, %zu with too few "
                               "runs. Still slower or broken: %zu.",
                               shapes[SHAPE_STEADY], shapes[SHAPE_STEP], shapes[SHAPE_DRIFT],
                               shapes[SHAPE_UNKNOWN], regressions));
}

static void print_device(const finding *items, text_style style) {
  arena pool = {0};
  size_t count = items->device->series_count;
  row_list runs = items->device->runs;
  print_paragraph(style, COLOUR_BOLD,
                  arena_format(&pool, "%s: %zu run%s, from %s to %s", items->device->name,
                               runs.count, runs.count == 1 ? "" : "s",
                               row_text(runs.items[0], COLUMN_TIMESTAMP),
                               row_text(runs.items[runs.count - 1], COLUMN_TIMESTAMP)));
  row_list cases = {arena_allocate(&pool, count, sizeof *cases.items), count};
  for (size_t at = 0; at < count; at++)
    cases.items[at] = items[at].latest;
  column_set shown = varying_columns(cases, CASE_SET) | ONLY(SIZE);
  cases = rows_with_changed_params(cases, &pool);
  grid out = {style, .aligned = {.alignment = "lrlrlllll"}};
  grid_add_titles(&out, CLS_WORDS("case", "runs", "finding", "change", "in", "since", "driver",
                                  "tags", "note"));
  for (size_t at = 0; at < count; at++)
    add_line(&out, &items[at],
             case_name(cases.items[at], shown | workload_columns(cases.items[at]), " ", &pool),
             &pool);
  grid_print(&out);
  print_counts(items, count, style, &pool);
  arena_free(&pool);
}

void trend_print(const findings *found, text_style style) {
  for (size_t at = 0; at < found->count; at += found->items[at].device->series_count)
    print_device(&found->items[at], style);
}

static void add_csv_row(text *line, const finding *each, arena *pool) {
  FOR_EACH_COLUMN (which, CASE_SET) {
    csv_add_cell(line, each->latest, which);
    text_add(line, ",");
  }
  csv_add_text(line, each->device->name);
  text_format(line, ",%s,", finding_word(each));
  csv_add_number(line, exact_figure_of(exp(each->change.size)).string);
  const char *cells[] = {finding_since(each),
                         step_cell(each, COLUMN_DRIVER),
                         step_cell(each, COLUMN_TAGS),
                         columns[each->figure].name,
                         arena_format(pool, "%zu", each->measured.count),
                         row_text(each->latest, COLUMN_STATUS),
                         finding_is_regression(each) ? "1" : "0",
                         finding_note(each, pool),
                         settings_of(each, pool)};
  for (size_t at = 0; at < CLS_LENGTH(cells); at++) {
    text_add(line, ",");
    csv_add_text(line, cells[at]);
  }
  text_add(line, "\n");
}

void trend_print_csv(const findings *found, FILE *stream) {
  arena pool = {0};
  text lines = {0};
  FOR_EACH_COLUMN (each, CASE_SET)
    text_format(&lines, "%s,", columns[each].name);
  text_add(&lines,
           "device,finding,change,since,driver,tags,figure,runs,status,regression,note,settings\n");
  for (size_t at = 0; at < found->count; at++)
    add_csv_row(&lines, &found->items[at], &pool);
  fputs(text_string(&lines), stream);
  text_free(&lines);
  arena_free(&pool);
}
