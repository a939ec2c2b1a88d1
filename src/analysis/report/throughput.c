/* The report's charts of each benchmark: lines against size, or bars where no size is swept. */
#include "analysis/report/parts.h"

#include <math.h>

enum { MOST_BARS = 16 };

#define NAMING_SET (CASE_SET | ONLY(DEVICE) | ONLY(STATUS))
#define SERIES_SET (NAMING_SET & ~ONLY(SIZE))

/* Splits a benchmark's rows into charts until none holds more than `most` groups of `key`. The
 * columns that are most useful to compare within one chart come last in `order`. */
static grouping split_into_charts(row_list rows, column_set key, size_t most, column_set *split_by,
                                  arena *pool) {
  static const column order[] = {COLUMN_LABEL,     COLUMN_SCOPE,     COLUMN_CACHE,  COLUMN_RATE,
                                 COLUMN_IN_FLIGHT, COLUMN_PRECISION, COLUMN_PARAMS, COLUMN_DEVICE,
                                 COLUMN_VARIANT,   COLUMN_SIZE,      COLUMN_MEMORY};
  column_set facets = 0, varying = varying_columns(rows, key);
  grouping charts = group_rows(rows, 0, pool);
  for (size_t next = 0; next < CLS_LENGTH(order); next++) {
    if (!(varying & COLUMN_BIT(order[next])))
      continue;
    bool fits = true;
    for (size_t at = 0; at < charts.count && fits; at++)
      fits = group_rows(charts.items[at], key, pool).count <= most;
    if (fits)
      break;
    facets |= COLUMN_BIT(order[next]);
    charts = group_rows(rows, facets, pool);
  }
  *split_by = facets;
  return charts;
}

static const char *value_title(const row *record, arena *pool) {
  return arena_format(pool, "%s%s", row_text(record, COLUMN_UNIT),
                      row_measures_time(record) ? ", lower is better" : "");
}

static bool open_chart(report *self, row_list rows, column_set varying) {
  return open_figure(self, row_text(rows.items[0], COLUMN_BENCHMARK),
                     caption(self, rows.items[0], NAMING_SET & ~varying & ~ONLY(BENCHMARK), 0));
}

/* Closes a chart's card, with the failed rows that would have been in it. */
static void close_chart(report *self, row_list rows, column_set facets) {
  row_list failed = {arena_allocate(self->pool, self->failed.count, sizeof *failed.items), 0};
  for (size_t at = 0; at < self->failed.count; at++)
    if (rows_agree(self->failed.items[at], rows.items[0], facets | ONLY(BENCHMARK)))
      failed.items[failed.count++] = self->failed.items[at];
  add_caveats(self, rows_joined(rows, failed, self->pool));
  close_figure(self);
}

static const char *series_name(report *self, const row *record, column_set varying) {
  const char *name = caption(self, record, varying, varying);
  return name[0] ? name : row_text(record, COLUMN_BENCHMARK);
}

static void add_series(report *self, const chart *plot, size_t series, row_list rows,
                       const char *name) {
  rows = rows_by_size(rows, self->pool);
  chart_point *points = arena_allocate(self->pool, rows.count, sizeof *points);
  for (size_t at = 0; at < rows.count; at++)
    points[at] = point_of_row(rows.items[at], row_elements(rows.items[at]), name, self->pool);
  chart_add_line(plot, series, points, rows.count);
}

/* The index of a series' colour and marker. It is the same in all of a benchmark's charts, unless
 * there are more series than styles. */
static size_t style_of(const row *record, const grouping *styles, column_set key, size_t position) {
  for (size_t at = 0; at < styles->count && styles->count <= MOST_SERIES; at++)
    if (rows_agree(record, styles->items[at].items[0], key))
      return at;
  return position;
}

static void add_lines(report *self, row_list rows, const grouping *styles, column_set facets) {
  column_set varying = varying_columns(rows, SERIES_SET);
  if (!open_chart(self, rows, varying | ONLY(SIZE)))
    return;
  chart plot = {self->page, chart_axis_of_sizes(rows_by_size(rows, self->pool), "size"),
                .y = {.title = value_title(rows.items[0], self->pool)}};
  for (size_t at = 0; at < rows.count; at++)
    chart_axis_cover_interval(&plot.y, row_value(rows.items[at]));
  plot.y.is_log = plot.y.most > 40 * plot.y.least;
  chart_open_plot(&plot, arena_format(self->pool, "%s against size", plot.y.title));
  grouping series = group_rows(rows, varying, self->pool);
  const char *names[MOST_SERIES] = {0};
  for (size_t at = 0; at < series.count && at < MOST_SERIES; at++) {
    size_t style = style_of(series.items[at].items[0], styles, SERIES_SET & ~facets, at);
    names[style] = series_name(self, series.items[at].items[0], varying);
    add_series(self, &plot, style, series.items[at], names[style]);
  }
  chart_close(&plot);
  if (series.count > 1)
    chart_add_legend(self->page, names, MOST_SERIES);
  close_chart(self, rows, facets);
}

static void add_bars(report *self, row_list rows, column_set facets) {
  column_set varying = varying_columns(rows, NAMING_SET);
  if (!open_chart(self, rows, varying))
    return;
  /* The devices of one case are neighbours. */
  grouping cases = group_rows(rows, CASE_SET, self->pool);
  row_list best = {arena_allocate(self->pool, rows.count, sizeof *best.items), 0};
  for (size_t at = 0; at < cases.count; at++) {
    grouping by_device = group_rows(cases.items[at], ONLY(DEVICE), self->pool);
    for (size_t each = 0; each < by_device.count; each++)
      best.items[best.count++] = fastest_row(by_device.items[each]);
  }
  grouping devices = group_rows(best, ONLY(DEVICE), self->pool);
  chart_bar *bars = arena_allocate(self->pool, best.count, sizeof *bars);
  for (size_t at = 0; at < best.count; at++) {
    interval value = row_value(best.items[at]);
    bars[at] = (chart_bar){series_name(self, best.items[at], varying),
                           arena_copy(self->pool, READABLE(value.middle)), value,
                           devices.group_of[at], .mark = doubt_word(best.items[at])};
  }
  chart_add_bars(self->page, (chart_axis){.title = value_title(rows.items[0], self->pool)}, bars,
                 best.count);
  close_chart(self, rows, facets);
}

static bool sweeps_size(row_list rows, arena *pool) {
  for (size_t at = 0; at < rows.count; at++)
    if (isnan(row_elements(rows.items[at])))
      return false;
  return group_rows(rows, NAMING_SET, pool).count > group_rows(rows, SERIES_SET, pool).count;
}

static void add_benchmark(report *self, row_list rows) {
  column_set facets = 0;
  grouping charts = sweeps_size(rows, self->pool)
                        ? split_into_charts(rows, SERIES_SET, MOST_SERIES, &facets, self->pool)
                        : split_into_charts(rows, NAMING_SET, MOST_BARS, &facets, self->pool);
  grouping styles = group_rows(rows, SERIES_SET & ~facets, self->pool);
  for (size_t at = 0; at < charts.count; at++) {
    if (sweeps_size(charts.items[at], self->pool))
      add_lines(self, charts.items[at], &styles, facets);
    else
      add_bars(self, charts.items[at], facets);
  }
}

/* Unverified rows get charts of their own, whose captions say so. */
void add_throughput(report *self) {
  grouping benchmarks = group_rows(rows_measured(self->rows, NULL, self->pool),
                                   ONLY(BENCHMARK) | ONLY(UNIT) | ONLY(STATUS), self->pool);
  for (size_t at = 0; at < benchmarks.count; at++) {
    const row *first = benchmarks.items[at].items[0];
    if (!has_own_section(first))
      add_benchmark(self, benchmarks.items[at]);
  }
}
