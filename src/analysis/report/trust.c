/* The report's account of failures, skips, warnings and noise. */
#include "analysis/report/parts.h"

#include <math.h>
#include <string.h>

enum { MOST_LISTED = 50, MOST_CAUSES = 200 };

/* An interval that reaches further than this from its figure is called wide. */
static const double wide_reach = 0.1;

static const char *const unverified_words =
    "Nothing checked the output, so the case may be fast because it is wrong.";

/* Rows with one explanation are one item. `detail` is the column to list beside each. */
static void add_cause(report *self, row_list rows, const char *style, const char *words,
                      column detail) {
  const column_set naming = CASE_SET | ONLY(DEVICE);
  const row *first = rows.items[0];
  markup_format(self->page,
                "<details><summary><span class=\"chip %s\">%zu %s</span> <span>%s <small>%s</small>"
                "</span></summary><ul>",
                style, rows.count, words, row_text(first, COLUMN_REASON),
                caption(self, first, naming & ~varying_columns(rows, naming), 0));
  for (size_t at = 0; at < rows.count && at < MOST_LISTED; at++) {
    const char *more = detail < COLUMN_COUNT ? row_text(rows.items[at], detail) : "";
    markup_format(self->page, "<li>%s%s%s</li>", caption(self, rows.items[at], CASE_SET, 0),
                  more[0] ? ": " : "", more);
  }
  if (rows.count > MOST_LISTED)
    markup_format(self->page, "<li>and %zu more, in the table below</li>",
                  rows.count - MOST_LISTED);
  text_add(self->page, "</ul></details>\n");
}

static void add_causes(report *self, row_list rows, const char *style, const char *words,
                       column detail) {
  grouping causes = group_rows(rows, ONLY(DEVICE) | ONLY(REASON), self->pool);
  if (causes.count && !self->page->length)
    text_add(self->page, "<div class=\"card wide\">\n");
  for (size_t at = 0; at < causes.count && at < MOST_CAUSES; at++)
    add_cause(self, causes.items[at], style, words, detail);
  if (causes.count > MOST_CAUSES)
    markup_format(self->page, "<p class=\"more\">%zu more causes are in the table below.</p>\n",
                  causes.count - MOST_CAUSES);
}

/* A copy of each row for each of its warnings, with the explanation as its reason. */
static row_list explained_warnings(row_list warned, arena *pool) {
  size_t most = warned.count;
  for (size_t at = 0; at < warned.count; at++)
    for (const char *each = row_text(warned.items[at], COLUMN_WARNINGS); *each; each++)
      most += *each == ';';
  row_list found = {arena_allocate(pool, most, sizeof *found.items), 0};
  for (size_t at = 0; at < warned.count; at++) {
    for (char *rest = arena_copy(pool, row_text(warned.items[at], COLUMN_WARNINGS)); rest;) {
      const char *warning = strsep(&rest, ";");
      row *copy = memcpy(arena_allocate(pool, 1, sizeof *copy), warned.items[at], sizeof *copy);
      copy->cells[COLUMN_WARNINGS] = warning + strspn(warning, " ");
      copy->cells[COLUMN_REASON] = explain_warning(copy->cells[COLUMN_WARNINGS]);
      found.items[found.count++] = copy;
    }
  }
  return found;
}

static void answer_failures(report *self, row_list failed, const row_list *by_status) {
  text kinds = {0};
  for (row_status each = 0; each < STATUS_COUNT; each++)
    if (status_is_failure(each) && by_status[each].count)
      text_format(&kinds, "%s%zu %s", kinds.length ? ", " : "", by_status[each].count,
                  status_words(each));
  add_answer(self, TONE_BAD, "",
             arena_format(self->pool, "%s failed", counted(failed.count, "case", self->pool)),
             arena_format(self->pool, "(%s), %s %s. Failed cases have no figures.",
                          keep_text(&kinds, self->pool), failed.count > 1 ? "such as" : "which is",
                          short_caption(self, failed.items[0], SHORT_NAME_SET | ONLY(DEVICE))));
}

static void answer_warnings(report *self, size_t count, row_list explained) {
  grouping kinds = group_rows(explained, ONLY(REASON), self->pool);
  const row_list *commonest = kinds.items;
  for (const row_list *each = kinds.items; each < kinds.items + kinds.count; each++)
    commonest = each->count > commonest->count ? each : commonest;
  add_answer(
      self, TONE_DOUBT, "",
      arena_format(self->pool, "%s a warning.",
                   count > 1 ? arena_format(self->pool, "%zu cases have", count) : "1 case has"),
      arena_format(self->pool, "%s%s", kinds.count > 1 ? "The most common: " : "",
                   row_text(commonest->items[0], COLUMN_REASON)));
}

static const char *describe_noise(row_list rows, bool *is_noisy, arena *pool) {
  double *reaches = arena_allocate(pool, rows.count, sizeof *reaches);
  size_t wide = 0, single = 0;
  for (size_t at = 0; at < rows.count; at++) {
    interval value = row_value(rows.items[at]), total = row_total(rows.items[at]);
    bool has_total = cell_is(rows.items[at], COLUMN_SCOPE, "end-to-end");
    reaches[at] =
        fmin(sqrt(fmax(value.high / value.low, has_total ? total.high / total.low : 1)) - 1, 10);
    wide += reaches[at] > wide_reach;
    single += row_number(rows.items[at], COLUMN_ROUNDS) == 1;
  }
  *is_noisy = 2 * wide > rows.count || 2 * single > rows.count;
  sort_numbers(reaches, rows.count);
  text words = {0};
  if (single < rows.count)
    text_format(&words, "A typical figure is known to within %s (95%% interval). ",
                percent_words(quantile(reaches, rows.count, 0.5), pool));
  if (wide)
    text_format(&words, "The noise is over %s in %s. ", percent_words(wide_reach, pool),
                counted(wide, "case", pool));
  if (single)
    text_format(&words, "%s ran in one process only, so another run may differ much.",
                counted(single, "case", pool));
  return keep_text(&words, pool);
}

static void answer_rest(report *self, const row_list *by_status, bool is_clean) {
  size_t verified = by_status[STATUS_OK].count, skipped = by_status[STATUS_SKIPPED].count;
  bool is_noisy = false;
  text words = {0};
  text_add(&words,
           describe_noise(rows_measured(self->rows, NULL, self->pool), &is_noisy, self->pool));
  if (skipped)
    text_format(&words, " The device lacks something for %s, marked as skipped.",
                counted(skipped, "case", self->pool));
  const char *caveat = half_caveat(self->rows, self->pool);
  if (caveat)
    text_format(&words, " %s", caveat);
  bool is_trusted = verified && is_clean && !is_noisy;
  add_answer(self,
             is_trusted ? TONE_GOOD
             : is_noisy ? TONE_DOUBT
                        : TONE_PLAIN,
             "",
             arena_format(self->pool, "%s%s gave the right output%s.", is_trusted ? "Yes: " : "",
                          counted(verified, "case", self->pool),
                          is_noisy ? ", but most speeds are only rough" : ""),
             keep_text(&words, self->pool));
}

void add_problems(report *self) {
  static const row_status failures[] = {STATUS_MISMATCH, STATUS_CRASHED, STATUS_TIMEOUT,
                                        STATUS_ERROR};
  if (!self->rows.count)
    return;
  row_list by_status[STATUS_COUNT + 1] = {0};
  grouping statuses = group_rows(self->rows, ONLY(STATUS), self->pool);
  for (size_t at = 0; at < statuses.count; at++)
    by_status[row_status_of(statuses.items[at].items[0])] = statuses.items[at];
  row_list unverified = by_status[STATUS_UNVERIFIED];
  row_list warned = rows_where(self->rows, row_is_warned, self->pool);
  row_list explained = explained_warnings(warned, self->pool);

  if (self->failed.count)
    answer_failures(self, self->failed, by_status);
  if (unverified.count)
    add_answer(
        self, TONE_DOUBT, "",
        arena_format(self->pool, "%s.", counted(unverified.count, "unverified case", self->pool)),
        unverified_words);
  if (warned.count)
    answer_warnings(self, warned.count, explained);
  answer_rest(self, by_status, !self->failed.count && !unverified.count && !warned.count);

  for (size_t at = 0; at < CLS_LENGTH(failures); at++)
    add_causes(self, by_status[failures[at]], "failed", status_words(failures[at]), COLUMN_COUNT);
  add_causes(self, unverified, "unverified", "unverified", COLUMN_COUNT);
  add_causes(self, explained, "warning", "with a warning", COLUMN_WARNINGS);
  add_causes(self, by_status[STATUS_SKIPPED], "skipped", "skipped", COLUMN_COUNT);
  if (self->page->length)
    text_add(self->page, "</div>\n");
}
