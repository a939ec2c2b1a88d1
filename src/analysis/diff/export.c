/* Writes comparisons for other programs: as CSV and as JUnit XML. */
#include "analysis/diff/print.h"
#include "analysis/figures.h"
#include "analysis/markup.h"
#include "analysis/wording.h"
#include "results/csv_write.h"

#include <math.h>

static void add_number(text *line, double number) {
  csv_add_number(line, exact_figure_of(number).string);
  text_add(line, ",");
}

/* A row of one sample leaves the interval unbounded, and then both ends are empty. */
static void add_ends(text *line, interval speedup) {
  add_number(line, isfinite(speedup.high) ? speedup.low : NAN);
  add_number(line, speedup.high);
}

static void add_text(text *line, const char *cell, const char *end) {
  csv_add_text(line, cell);
  text_add(line, end);
}

static void add_csv_row(text *line, const comparison *both, const pair *match) {
  FOR_EACH_COLUMN (each, CASE_SET) {
    csv_add_cell(line, match->shown, each);
    text_add(line, ",");
  }
  add_number(line, match->speedup.middle);
  add_number(line, match->total_speedup.middle);
  add_text(line, verdict_names[match->outcome], ",");
  add_ends(line, match->speedup);
  add_ends(line, match->total_speedup);
  add_text(line, both->base.name, ",");
  add_text(line, both->other.name, ",");
  add_text(line, match->note, ",");
  add_text(line, match->settings, "\n");
}

void diff_print_csv(const comparison_list *list, FILE *stream) {
  FOR_EACH_COLUMN (each, CASE_SET)
    fprintf(stream, "%s,", columns[each].name);
  fputs("speedup,total_speedup,verdict,speedup_low,speedup_high,total_speedup_low,"
        "total_speedup_high,base,other,note,settings\n",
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

static const char *describe_pair(const pair *match, text *words) {
  text_add(words, verdict_names[match->outcome]);
  if (!isnan(match->speedup.middle))
    text_format(words, "; speedup %s", FIGURE(match->speedup.middle));
  if (!isnan(match->total_speedup.middle))
    text_format(words, "; total speedup %s", FIGURE(match->total_speedup.middle));
  if (match->note[0])
    text_format(words, "; %s", match->note);
  return text_string(words);
}

/* A case that neither fails the gate nor is known to be fine counts as skipped. */
static bool is_skipped(const pair *match) {
  return match->outcome == VERDICT_UNCLEAR ||
         (!verdict_is_regression(match->outcome) && !row_has_figures(match->shown));
}

/* Jenkins shows the message attribute, and GitLab the element's text. */
static void add_problem(text *target, const char *element, const char *type, const char *message) {
  markup_format(target, "<%s type=\"%s\" message=\"%s\">%s</%s>", element, type, message, message,
                element);
}

static void add_test_case(text *target, const pair *match) {
  text words = {0};
  arena pool = {0};
  markup_format(target, "    <testcase classname=\"%s\" name=\"%s%s%s\">",
                row_text(match->shown, COLUMN_BENCHMARK),
                case_name(match->shown, CASE_SET, " ", &pool), match->settings[0] ? " " : "",
                match->settings);
  const char *message = describe_pair(match, &words);
  if (verdict_is_regression(match->outcome))
    add_problem(target, "failure", verdict_names[match->outcome], message);
  else if (is_skipped(match))
    markup_format(target, "<skipped message=\"%s\">%s</skipped>", message, message);
  else
    markup_format(target, "<system-out>%s</system-out>", message);
  text_add(target, "</testcase>\n");
  arena_free(&pool);
  text_free(&words);
}

/* A comparison that is too unclear to pass is JUnit's "error": a test that reached no answer. */
static void add_test_suite(text *target, const comparison *both, const gate_findings *findings) {
  size_t failures = 0, errors = 0, skipped = 0;
  for (size_t at = 0; at < both->count; at++) {
    failures += verdict_is_regression(both->pairs[at].outcome);
    skipped += is_skipped(&both->pairs[at]);
  }
  for (size_t at = 0; at < findings->count; at++) {
    failures += findings->items[at].outcome == GATE_FAILED;
    errors += findings->items[at].outcome == GATE_UNCLEAR;
  }
  markup_format(target,
                "  <testsuite name=\"%s against %s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
                "skipped=\"%zu\">\n",
                both->other.name, both->base.name, both->count + findings->count, failures, errors,
                skipped);
  for (size_t at = 0; at < both->count; at++)
    add_test_case(target, &both->pairs[at]);
  for (const gate_finding *each = findings->items; each < findings->items + findings->count;
       each++) {
    markup_format(target, "    <testcase classname=\"diff\" name=\"%s\">", each->check);
    add_problem(target, each->outcome == GATE_FAILED ? "failure" : "error", each->type,
                each->message);
    text_add(target, "</testcase>\n");
  }
  text_add(target, "  </testsuite>\n");
}

void diff_add_junit(text *target, const comparison_list *list, const gate *result) {
  text_add(target, junit_opening);
  for (size_t at = 0; at < list->count; at++)
    add_test_suite(target, &list->items[at], &result->findings[at]);
  text_add(target, "</testsuites>\n");
}
