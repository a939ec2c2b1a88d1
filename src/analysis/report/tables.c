/* The report's table of every row. */
#include "analysis/report/parts.h"

#include <math.h>
#include <string.h>

/* A cell's title holds what the file says, where the page words it otherwise. The filter finds
   both. */
static void add_worded(text *page, const char *cell, const char *words) {
  if (strcmp(cell, words) == 0)
    markup_format(page, "<td>%s", cell);
  else
    markup_format(page, "<td title=\"%s\">%s", cell, words);
}

static void add_status(text *page, const row *record) {
  const char *style = row_has_failed(record)  ? "failed"
                      : doubt_word(record)[0] ? doubt_word(record)
                                              : row_text(record, COLUMN_STATUS);
  if (row_has_failed(record))
    markup_format(page, "<td title=\"failed: %s\">", row_text(record, COLUMN_STATUS));
  else
    text_add(page, "<td>");
  markup_format(page, "<span class=\"chip %s\">%s</span>", style,
                row_has_failed(record) ? status_words(row_status_of(record)) : style);
}

static void add_cell(report *self, const row *record, column which) {
  const char *cell = row_text(record, which);
  if (which == COLUMN_STATUS)
    add_status(self->page, record);
  else if (!cell[0])
    text_add(self->page, "<td>");
  else if (which == COLUMN_SIZE)
    add_worded(self->page, cell, short_size(record).string);
  else if (which == COLUMN_LATE)
    markup_format(self->page, "<td class=\"number\">%s",
                  percent_words(cell_number(cell), self->pool));
  else if (columns[which].kind != CELL_TEXT)
    markup_format(self->page, "<td class=\"number\">%s",
                  columns[which].flags & (IS_CASE | IS_SETTING) ? cell
                                                                : READABLE(cell_number(cell)));
  else if (which == COLUMN_REASON || which == COLUMN_WARNINGS)
    markup_format(self->page, "<td class=\"prose\" title=\"%s\">%s",
                  which == COLUMN_WARNINGS ? explain_warning(cell) : cell, cell);
  else
    markup_format(self->page, "<td>%s", cell);
}

static column_set filled_columns(row_list rows, column_set among) {
  column_set filled = 0;
  for (size_t at = 0; at < rows.count; at++)
    FOR_EACH_COLUMN (each, among & ~filled)
      filled |= row_shown_text(rows.items[at], each)[0] ? COLUMN_BIT(each) : 0;
  return filled;
}

/* The benchmark comes first, since that column stays in view while the others scroll. */
static size_t choose_columns(const report *self, column *shown) {
  const column_set usual = ONLY(SCOPE) | ONLY(CACHE);
  const column_set figures = ONLY(STATUS) | ONLY(VALUE) | ONLY(UNIT) | ONLY(VALUE_LOW) |
                             ONLY(VALUE_HIGH) | ONLY(KERNEL_MS) | ONLY(TOTAL_MS) | ONLY(WEIGHT) |
                             ONLY(REASON) | ONLY(WARNINGS) | ONLY(TUNING) | ONLY(TEMPERATURE_C) |
                             ONLY(ENERGY_J);
  column_set wanted = filled_columns(self->rows, CASE_SET | figures);
  if (wanted & (ONLY(RATE) | ONLY(IN_FLIGHT)))
    wanted |= filled_columns(self->rows, ONLY(P99_MS) | ONLY(LATE) | ONLY(FRAMES_PER_S));
  wanted &= (~usual | varying_columns(self->rows, usual)) & ~ONLY(BENCHMARK);
  size_t count = 0;
  shown[count++] = COLUMN_BENCHMARK;
  if (self->devices.count > 1)
    shown[count++] = COLUMN_DEVICE;
  FOR_EACH_COLUMN (each, wanted)
    shown[count++] = each;
  return count;
}

void add_results_table(report *self) {
  if (!self->rows.count)
    return;
  column shown[COLUMN_COUNT];
  size_t count = choose_columns(self, shown);
  text_add(self->page, "<div class=\"card wide\"><p class=\"finder\"><input id=\"filter\" "
                       "type=\"search\" aria-label=\"Filter\" placeholder=\"Filter, as in: gemm "
                       "fp16\"> <output id=\"count\"></output></p>\n"
                       "<div class=\"scroll\" tabindex=\"0\"><table><thead><tr>");
  for (size_t at = 0; at < count; at++) {
    const column_facts *facts = &columns[shown[at]];
    markup_format(self->page, "<th class=\"%s\" title=\"%s\"><button>%s</button>",
                  facts->kind != CELL_TEXT   ? "number"
                  : shown[at] == COLUMN_SIZE ? "size"
                                             : "",
                  facts->help, facts->name);
  }
  text_add(self->page, "</thead><tbody>\n");
  for (size_t at = 0; at < self->rows.count; at++) {
    text_add(self->page, "<tr>");
    for (size_t each = 0; each < count; each++)
      add_cell(self, self->rows.items[at], shown[each]);
    text_add(self->page, "\n");
  }
  text_add(self->page, "</tbody></table></div></div>\n");
}
