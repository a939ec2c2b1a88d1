/* The report's summary of each device. */
#include "analysis/report/parts.h"
#include "base/names.h"

#include <math.h>

enum { MOST_TILES = 8, MOST_SUITES = 4 };

static bool is_not_warned(const row *record) {
  return !row_is_warned(record);
}

static row_list if_any(row_list preferred, row_list all) {
  return preferred.count ? preferred : all;
}

/* A small size may fit a cache, so a tile is of the largest. A figure in doubt is shown only where
   there is no other. */
static void add_tile(report *self, row_list rows, size_t *tiles) {
  if (!rows.count || ++*tiles > MOST_TILES)
    return;
  rows = if_any(rows_where(rows, row_is_ok, self->pool), rows);
  row_list sizes = rows_by_size(rows, self->pool), largest = {rows.items, 0};
  for (size_t at = 0; at < rows.count; at++)
    if (!sizes.count || rows_agree(rows.items[at], sizes.items[sizes.count - 1], ONLY(SIZE)))
      largest.items[largest.count++] = rows.items[at];
  const row *best = fastest_row(if_any(rows_where(largest, is_not_warned, self->pool), largest));
  column_set named = ONLY(BENCHMARK) | ONLY(SIZE) | ONLY(PARAMS) |
                     (row_counts_operations(best) ? ONLY(PRECISION) : 0) |
                     varying_columns(largest, CASE_SET);
  markup_format(self->page, "<li title=\"%s\"><b>%s</b> <small>%s</small><span>%s%s</span></li>",
                caption(self, best, CASE_SET, 0), READABLE(row_number(best, COLUMN_VALUE)),
                row_text(best, COLUMN_UNIT), short_caption(self, best, named), doubt_mark(best));
}

/* The peaks that people look up first, and then the other benchmarks in order. */
static void add_tiles(report *self, row_list rows) {
  const char *const *peaks = CLS_WORDS("global-bandwidth", "transfer", "launch-latency");
  size_t tiles = 0;
  text_add(self->page, "<ul class=\"tiles\">");
  grouping precisions =
      group_rows(rows_measured(rows, "compute", self->pool), ONLY(PRECISION), self->pool);
  for (size_t at = 0; at < precisions.count && at < MOST_TILES / 2; at++)
    add_tile(self, precisions.items[at], &tiles);
  for (size_t at = 0; peaks[at]; at++)
    add_tile(self, rows_measured(rows, peaks[at], self->pool), &tiles);
  grouping benchmarks =
      group_rows(rows_measured(rows, NULL, self->pool), ONLY(BENCHMARK), self->pool);
  for (size_t at = 0; at < benchmarks.count; at++) {
    const row *first = benchmarks.items[at].items[0];
    if (names_find(peaks, row_text(first, COLUMN_BENCHMARK)) < 0 &&
        !cell_is(first, COLUMN_BENCHMARK, "compute") && !has_own_section(first))
      add_tile(self, benchmarks.items[at], &tiles);
  }
  text_add(self->page, "</ul>\n");
}

static void add_suites(report *self, row_list rows) {
  grouping suites = group_rows(rows_measured(rows, NULL, self->pool), ONLY(SUITE), self->pool);
  for (size_t at = 0; at < suites.count && at < MOST_SUITES; at++) {
    if (self->has_several_suites)
      markup_format(self->page, "<h4>Suite %s</h4>",
                    row_text(suites.items[at].items[0], COLUMN_SUITE));
    add_tiles(self, suites.items[at]);
  }
  if (suites.count > MOST_SUITES)
    markup_format(self->page, "<p class=\"more\">and %zu more suites</p>",
                  suites.count - MOST_SUITES);
}

static void add_status_counts(report *self, row_list rows) {
  size_t counts[STATUS_COUNT + 1] = {0};
  for (size_t at = 0; at < rows.count; at++)
    counts[row_status_of(rows.items[at])]++;
  text_add(self->page, "<p class=\"chips\">");
  for (row_status each = 0; each < STATUS_COUNT; each++)
    if (counts[each])
      markup_format(self->page, "<span class=\"chip %s\">%zu %s</span> ",
                    status_is_failure(each) ? "failed" : status_names[each], counts[each],
                    status_words(each));
  size_t warned = rows_where(rows, row_is_warned, self->pool).count;
  if (warned)
    markup_format(self->page, "<span class=\"chip warning\">%zu with a warning</span>", warned);
  text_add(self->page, "</p>\n");
}

static void add_fact(report *self, row_list rows, const char *title, column which) {
  grouping values = group_rows(rows, COLUMN_BIT(which), self->pool);
  text joined = {0};
  for (size_t at = 0; at < values.count && at < 4; at++) {
    if (values.items[at].items[0]->cells[which])
      text_separate(&joined, "; ");
    text_add(&joined, row_text(values.items[at].items[0], which));
  }
  if (joined.length)
    markup_format(self->page, "<dt>%s</dt><dd>%s%s</dd>", title, joined.bytes,
                  values.count > 4 ? "; …" : "");
  text_free(&joined);
}

static void add_reading(report *self, row_list rows, const char *title, column which,
                        const char *unit) {
  double least = NAN, most = NAN;
  for (size_t at = 0; at < rows.count; at++) {
    least = fmin(least, row_number(rows.items[at], which));
    most = fmax(most, row_number(rows.items[at], which));
  }
  if (!isnan(least))
    markup_format(self->page, "<dt>%s</dt><dd>%s%s%s %s</dd>", title, READABLE(least),
                  most > least ? " to " : "", most > least ? READABLE(most) : "", unit);
}

void add_device_summaries(report *self) {
  for (size_t at = 0; at < self->devices.count; at++) {
    row_list rows = self->devices.items[at].rows;
    if (!open_figure(self, self->devices.items[at].name, row_text(rows.items[0], COLUMN_PLATFORM)))
      continue;
    add_suites(self, rows);
    text_add(self->page, "<dl>");
    add_fact(self, rows, "Version", COLUMN_DEVICE_VERSION);
    add_fact(self, rows, "Driver", COLUMN_DRIVER);
    add_fact(self, rows, "Host", COLUMN_HOST);
    add_fact(self, rows, "Tags", COLUMN_TAGS);
    add_fact(self, rows, "Governors", COLUMN_GOVERNORS);
    add_reading(self, rows, "Temperature", COLUMN_TEMPERATURE_C, "°C");
    add_reading(self, rows, "Clock", COLUMN_GPU_MHZ, "MHz");
    text_add(self->page, "</dl>\n");
    add_status_counts(self, rows);
    close_figure(self);
  }
}
