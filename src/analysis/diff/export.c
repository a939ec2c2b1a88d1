/* Writes comparisons for other programs: as CSV and as JUnit XML. */
#include "analysis/diff/print.h"
#include "analysis/figures.h"
#include "analysis/markup.h"
#include "results/csv_write.h"

#include <math.h>

static void add_number(text *line, double number) {
  text_add(line, exact_figure_of(number).string);
  text_add(line, ",");
}

static void add_text(text *line, const char *cell, const char *end) {
  csv_add_text(line, cell);
  text_add(line, end);
}

static void add_csv_row(text *line, const comparison *both, const pair *match) {
  FOR_EACH_COLUMN (each, CASE_SET)
    add_text(line, row_text(match->shown, each), ",");
  add_number(line, match->speedup.middle);
  add_number(line, match->total_speedup.middle);
  add_text(line, verdict_names[match->outcome], ",");
  add_number(line, match->speedup.low);
  add_number(line, match->speedup.high);
  add_number(line, match->total_speedup.low);
  add_number(line, match->total_speedup.high);
  add_text(line, both->base.name, ",");
  add_text(line, both->other.name, ",");
  add_text(line, match->note, "\n");
}

void diff_print_csv(const comparison_list *list, FILE *stream) {
  FOR_EACH_COLUMN (each, CASE_SET)
    fprintf(stream, "%s,", columns[each].name);
  fputs("speedup,total_speedup,verdict,speedup_low,speedup_high,total_speedup_low,"
        "total_speedup_high,base,other,note\n",
        stream);
  text line = {0};
  for (const comparison *both = list->items; both < list->items + list->count; both++) {
    for (size_t at = 0; at < both->count; at++) {
      text_clear(&line);
      add_csv_row(&line, both, &both->pairs[at]);
      fputs(text_string(&line), stream);
    }
  }
  text_free(&line);
}

const char junit_opening[] =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"runner diff\">\n";

static void add_finding(text *target, const pair *match) {
  text_add(target, verdict_names[match->outcome]);
  if (!isnan(match->speedup.middle))
    markup_format(target, "; speedup %s", FIGURE(match->speedup.middle));
  if (!isnan(match->total_speedup.middle))
    markup_format(target, "; total speedup %s", FIGURE(match->total_speedup.middle));
  if (match->note[0])
    markup_format(target, "; %s", match->note);
}

/* A case that could not be judged has not passed. */
static bool is_skipped(const pair *match) {
  return match->outcome == VERDICT_UNCLEAR ||
         (!verdict_is_regression(match->outcome) && !row_is_ok(match->shown));
}

static void add_test_case(text *target, const pair *match) {
  text name = {0};
  row_add_cells(&name, match->shown, CASE_SET, " ");
  markup_format(target, "    <testcase classname=\"%s\" name=\"%s\">",
                row_text(match->shown, COLUMN_BENCHMARK), text_string(&name));
  text_free(&name);
  bool has_failed = verdict_is_regression(match->outcome);
  if (has_failed)
    markup_format(target, "<failure type=\"%s\" message=\"", verdict_names[match->outcome]);
  else
    text_add(target, is_skipped(match) ? "<skipped message=\"" : "<system-out>");
  add_finding(target, match);
  text_add(target, has_failed || is_skipped(match) ? "\"/>" : "</system-out>");
  text_add(target, "</testcase>\n");
}

static void add_test_suite(text *target, const comparison *both, bool nothing_matched) {
  size_t failures = nothing_matched, skipped = 0;
  for (size_t at = 0; at < both->count; at++) {
    failures += verdict_is_regression(both->pairs[at].outcome);
    skipped += is_skipped(&both->pairs[at]);
  }
  markup_format(target,
                "  <testsuite name=\"%s against %s\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" "
                "skipped=\"%zu\">\n",
                both->other.name, both->base.name, both->count + nothing_matched, failures,
                skipped);
  for (size_t at = 0; at < both->count; at++)
    add_test_case(target, &both->pairs[at]);
  if (nothing_matched)
    text_add(target, "    <testcase classname=\"diff\" name=\"rows match\">"
                     "<failure type=\"unmatched\" message=\"no row matched\"/></testcase>\n");
  text_add(target, "  </testsuite>\n");
}

void diff_add_junit(text *target, const comparison_list *list) {
  text_add(target, junit_opening);
  bool nothing_matched = !any_matched(list);
  for (size_t at = 0; at < list->count; at++)
    add_test_suite(target, &list->items[at], nothing_matched && at == 0);
  text_add(target, "</testsuites>\n");
}
