/* Cards, captions and lists of rows for the report's sections. */
#include "analysis/report/parts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void add_answer(report *self, answer_tone tone, const char *subject, const char *lead,
                const char *rest) {
  if (++self->answer_count == SHOWN_ANSWERS + 1)
    text_add(self->answers, "</ul><details><summary>More</summary><ul>\n");
  if (self->answer_count <= MOST_ANSWERS)
    markup_format(self->answers, "<li class=\"%s\"><small>%s</small> <b>%s</b> %s</li>\n",
                  CLS_WORDS("plain", "good", "doubt", "bad")[tone], subject, lead, rest);
}

bool open_figure(report *self, const char *title, const char *subtitle) {
  if (++self->figures > MOST_FIGURES)
    return false;
  markup_format(self->page,
                "<figure class=\"card\"><figcaption><h3>%s</h3><p>%s</p></figcaption>\n", title,
                subtitle);
  return true;
}

void close_figure(report *self) {
  text_add(self->page, "</figure>\n");
}

static void add_caveat(report *self, row_list rows, column_set naming, const char *style,
                       const char *meaning) {
  enum { MOST_NAMED = 3 };
  if (!rows.count)
    return;
  markup_format(self->page, "<p class=\"caveat\"><a class=\"chip %s\" href=\"#problems\">%s</a> %s",
                style, style, meaning);
  for (size_t at = 0; at < rows.count && at < MOST_NAMED; at++) {
    const row *each = rows.items[at];
    const char *name = caption(self, each, naming, naming);
    markup_format(self->page, "%s%s", !name[0] ? "" : at ? "; " : ": ", name);
    if (row_has_failed(each))
      markup_format(self->page, " (%s)", status_words(row_status_of(each)));
  }
  if (rows.count > MOST_NAMED)
    markup_format(self->page, "; and %zu more", rows.count - MOST_NAMED);
  text_add(self->page, "</p>\n");
}

void add_caveats(report *self, row_list rows) {
  column_set naming = varying_columns(rows, CASE_SET | ONLY(DEVICE));
  add_caveat(self, rows_where(rows, row_has_failed, self->pool), naming, "failed", "Not drawn");
  add_caveat(self, rows_where(rows, row_is_unverified, self->pool), naming, "unverified",
             "The output was not checked");
  add_caveat(self, rows_where(rows, row_is_warned, self->pool), naming, "warning",
             "The speed may be off");
}

const char *caption(const report *self, const row *record, column_set which,
                    column_set contrasted) {
  column_set implied = self->devices.count == 1 ? ONLY(DEVICE) : 0;
  implied |= cell_is(record, COLUMN_SCOPE, "end-to-end") ? ONLY(SCOPE) : 0;
  implied |= cell_is(record, COLUMN_CACHE, "warm") ? ONLY(CACHE) : 0;
  row worded = *(self->shortens_chains ? row_with_short_chain(record, self->pool) : record);
  figure size = short_size(record);
  worded.cells[COLUMN_SIZE] = size.string;
  implied |= row_is_unverified(record) ? 0 : ONLY(STATUS);
  if (cell_is(record, COLUMN_SCOPE, "kernel"))
    worded.cells[COLUMN_SCOPE] = "kernel only";
  if (cell_is(record, COLUMN_CACHE, "cold"))
    worded.cells[COLUMN_CACHE] = "cold cache";
  return case_name(&worded, which & ~(implied & ~contrasted), " · ", self->pool);
}

const char *short_caption(const report *self, const row *record, column_set which) {
  return caption(self, row_without_defaults(record, self->pool), which, 0);
}

static int compare_sizes(const void *left, const void *right) {
  const row *a = *(const row *const *)left, *b = *(const row *const *)right;
  double first = row_elements(a), second = row_elements(b);
  return first != second ? (first < second ? -1 : 1)
                         : strcmp(row_text(a, COLUMN_SIZE), row_text(b, COLUMN_SIZE));
}

row_list rows_by_size(row_list rows, arena *pool) {
  grouping sizes = group_rows(rows, ONLY(SIZE), pool);
  row_list sorted = {arena_allocate(pool, sizes.count, sizeof *sorted.items), 0};
  for (size_t at = 0; at < sizes.count; at++)
    if (!isnan(row_elements(sizes.items[at].items[0])))
      sorted.items[sorted.count++] = fastest_row(sizes.items[at]);
  qsort(sorted.items, sorted.count, sizeof *sorted.items, compare_sizes);
  return sorted;
}

chart_point point_of_row(const row *record, double x, const char *name, arena *pool) {
  interval value = row_value(record);
  const char *ends = value.low < value.high ? arena_format(pool, " (%s to %s)", READABLE(value.low),
                                                           READABLE(value.high))
                                            : "";
  return (chart_point){x, value,
                       arena_format(pool, "%s%s%s: %s %s%s%s", name, name[0] ? " " : "",
                                    row_text(record, COLUMN_SIZE), READABLE(value.middle),
                                    row_text(record, COLUMN_UNIT), ends, doubt_mark(record)),
                       doubt_word(record)[0] != '\0'};
}
