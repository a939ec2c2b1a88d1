/* The report's list of failures, skips and warnings, and its table of every row. */
#include "analysis/report/parts.h"

#include <math.h>

enum { MOST_LISTED = 50 };

static void add_problem(report *self, row_list rows, const char *kind, column explanation) {
  markup_format(self->page,
                "<details><summary><span class=\"chip %s\">%zu %s</span> <span>%s <small>%s</small>"
                "</span></summary><ul>",
                kind, rows.count, kind, row_text(rows.items[0], explanation),
                caption(self, rows.items[0],
                        (CASE_SET | ONLY(DEVICE)) & ~varying_columns(rows, CASE_SET), 0));
  for (size_t at = 0; at < rows.count && at < MOST_LISTED; at++)
    markup_format(self->page, "<li>%s</li>", caption(self, rows.items[at], CASE_SET, 0));
  if (rows.count > MOST_LISTED)
    markup_format(self->page, "<li>and %zu more, in the table below</li>",
                  rows.count - MOST_LISTED);
  text_add(self->page, "</ul></details>\n");
}

/* Rows with one explanation are one item. */
static void add_status(report *self, row_list rows) {
  bool is_ok = row_is_ok(rows.items[0]), has_figures = row_has_figures(rows.items[0]);
  column_set key = ONLY(DEVICE) | ONLY(REASON) | (has_figures ? ONLY(WARNINGS) : 0);
  grouping causes = group_rows(rows, key, self->pool);
  for (const row_list *cause = causes.items; cause < causes.items + causes.count; cause++) {
    const row *first = cause->items[0];
    column explanation =
        has_figures && !first->cells[COLUMN_REASON] ? COLUMN_WARNINGS : COLUMN_REASON;
    if (is_ok && !first->cells[explanation])
      continue;
    if (!self->page->length)
      text_add(self->page, "<div class=\"card wide\">\n");
    add_problem(self, *cause, is_ok ? "warned" : row_text(first, COLUMN_STATUS), explanation);
  }
}

void add_problems(report *self) {
  static const row_status order[] = {STATUS_MISMATCH, STATUS_CRASHED,    STATUS_TIMEOUT,
                                     STATUS_ERROR,    STATUS_UNVERIFIED, STATUS_SKIPPED,
                                     STATUS_OK};
  grouping statuses = group_rows(self->rows, ONLY(STATUS), self->pool);
  for (size_t rank = 0; rank < CLS_LENGTH(order); rank++)
    for (size_t at = 0; at < statuses.count; at++)
      if (row_status_of(statuses.items[at].items[0]) == order[rank])
        add_status(self, statuses.items[at]);
  if (self->page->length)
    text_add(self->page, "</div>\n");
}

static void add_cell(text *page, const row *record, column which) {
  const char *cell = row_text(record, which);
  if (which == COLUMN_STATUS)
    markup_format(page, "<td><span class=\"chip %s\">%s</span>", cell, cell);
  else if (columns[which].kind == CELL_NUMBER)
    markup_format(page, "<td class=\"number\">%s", FIGURE(row_number(record, which)));
  else if (which == COLUMN_REASON && cell[0])
    markup_format(page, "<td class=\"prose\" title=\"%s\">%s", cell, cell);
  else
    markup_format(page, "<td>%s", cell);
}

static column_set filled_columns(row_list rows, column_set among) {
  column_set filled = 0;
  for (size_t at = 0; at < rows.count; at++)
    for (column each = 0; each < COLUMN_COUNT; each++)
      filled |= row_shown_text(rows.items[at], each)[0] ? COLUMN_BIT(each) : 0;
  return filled & among;
}

static void add_table_row(text *page, const row *record, const column *shown, size_t count) {
  text_add(page, "<tr>");
  for (size_t at = 0; at < count; at++)
    add_cell(page, record, shown[at]);
  text_add(page, "\n");
}

void add_results_table(report *self) {
  const column_set figures = ONLY(STATUS) | ONLY(VALUE) | ONLY(UNIT) | ONLY(VALUE_LOW) |
                             ONLY(VALUE_HIGH) | ONLY(KERNEL_MS) | ONLY(TOTAL_MS) | ONLY(REASON) |
                             ONLY(TUNING) | ONLY(TEMPERATURE_C) | ONLY(ENERGY_J);
  if (!self->rows.count)
    return;
  column_set wanted = filled_columns(self->rows, CASE_SET | figures);
  column_set usual = ONLY(SCOPE) | ONLY(CACHE);
  wanted &= ~usual | varying_columns(self->rows, usual);
  column shown[COLUMN_COUNT] = {COLUMN_DEVICE};
  size_t count = self->devices.count > 1;
  for (column each = 0; each < COLUMN_COUNT; each++)
    if (wanted & COLUMN_BIT(each))
      shown[count++] = each;
  text_add(self->page, "<div class=\"card wide\"><input id=\"filter\" type=\"search\" "
                       "aria-label=\"Filter\" placeholder=\"Filter, as in: gemm fp16\">\n"
                       "<div class=\"scroll\" tabindex=\"0\"><table><thead><tr>");
  for (size_t at = 0; at < count; at++) {
    const column_facts *facts = &columns[shown[at]];
    markup_format(self->page, "<th class=\"%s\" title=\"%s\"><button>%s</button>",
                  facts->kind == CELL_NUMBER ? "number"
                  : shown[at] == COLUMN_SIZE ? "size"
                                             : "",
                  facts->help, facts->name);
  }
  text_add(self->page, "</thead><tbody>\n");
  for (size_t at = 0; at < self->rows.count; at++)
    add_table_row(self->page, self->rows.items[at], shown, count);
  text_add(self->page, "</tbody></table></div></div>\n");
}
