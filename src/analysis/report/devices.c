/* The report's summary of each device, and the speed-ups between devices. */
#include "analysis/compare/pairs.h"
#include "analysis/report/parts.h"
#include "base/names.h"

#include <math.h>

enum { MOST_TILES = 8, MOST_MEANS = 40 };

static void add_tile(report *self, row_list rows, size_t *tiles) {
  if (!rows.count || ++*tiles > MOST_TILES)
    return;
  const row *best = fastest_row(rows);
  column_set named = ONLY(BENCHMARK) | (row_counts_operations(best) ? ONLY(PRECISION) : ONLY(SIZE));
  markup_format(self->page, "<li title=\"%s\"><b>%s</b> <small>%s</small><span>%s%s%s</span></li>",
                caption(self, best, CASE_SET, 0), FIGURE(row_number(best, COLUMN_VALUE)),
                row_text(best, COLUMN_UNIT), caption(self, best, named, 0),
                probes_op(best, "mma")    ? " · mma"
                : probes_op(best, "dot4") ? " · dot4"
                                          : "",
                unverified_mark(best));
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

static void add_status_counts(report *self, row_list rows) {
  size_t counts[STATUS_COUNT + 1] = {0};
  for (size_t at = 0; at < rows.count; at++)
    counts[row_status_of(rows.items[at])]++;
  text_add(self->page, "<p class=\"chips\">");
  for (row_status each = 0; each < STATUS_COUNT; each++)
    if (counts[each])
      markup_format(self->page, "<span class=\"chip %s\">%zu %s</span> ", status_names[each],
                    counts[each], status_names[each]);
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
    markup_format(self->page, "<dt>%s</dt><dd>%s%s%s %s</dd>", title, FIGURE(least),
                  most > least ? " to " : "", most > least ? FIGURE(most) : "", unit);
}

void add_device_summaries(report *self) {
  for (size_t at = 0; at < self->devices.count; at++) {
    row_list rows = self->devices.items[at].rows;
    if (!open_figure(self, self->devices.items[at].name, row_text(rows.items[0], COLUMN_PLATFORM)))
      continue;
    add_tiles(self, rows);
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

static bool has_unverified(const comparison *both) {
  for (const pair *match = both->pairs; match < both->pairs + both->count; match++)
    if (!isnan(match->speedup.middle) && row_is_unverified(match->other))
      return true;
  return false;
}

static void add_means(report *self, const comparison *both, const mean_speedup *means, size_t count,
                      bool is_total) {
  chart_bar bars[MOST_MEANS];
  size_t drawn = 0;
  for (size_t at = 0; at < count && drawn < MOST_MEANS; at++) {
    const mean_speedup *each = &means[(at + count - 1) % count]; /* the overall one leads */
    interval speedup = is_total ? each->total_speedup : each->speedup;
    if (!isnan(speedup.middle))
      bars[drawn++] = (chart_bar){
          arena_format(self->pool, "%s (%zu case%s)", each->benchmark ? each->benchmark : "Overall",
                       each->count, each->count == 1 ? "" : "s"),
          arena_format(self->pool, "%s×", FIGURE(speedup.middle)), speedup, speedup.middle < 1};
  }
  if (!drawn || !open_figure(self, both->other.name,
                             arena_format(self->pool, "against %s%s", both->base.name,
                                          has_unverified(both) ? ", with unverified cases" : "")))
    return;
  chart_axis scale = {is_total ? "speed-up of the whole iteration"
                               : "speed-up of the headline figure",
                      .is_log = true};
  chart_add_bars(self->page, scale, bars, drawn);
  close_figure(self);
}

void add_device_speedups(report *self) {
  const named_rows *devices = self->devices.items;
  for (size_t at = 1; at < self->devices.count; at++) {
    if (at > MOST_FIGURES) { /* each comparison costs as much as the first device has rows */
      self->figures = MOST_FIGURES + 2 * (self->devices.count - at);
      return;
    }
    arena pool = {0};
    comparison both = {.base = {devices[0].name, .rows = devices[0].rows},
                       .other = {devices[at].name, .rows = devices[at].rows}};
    size_t count = 0;
    compare(&both, DEFAULT_THRESHOLD, &pool);
    const mean_speedup *means = mean_speedups(&both, &count, &pool);
    add_means(self, &both, means, count, false);
    add_means(self, &both, means, count, true);
    arena_free(&pool);
  }
}
