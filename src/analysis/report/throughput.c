/* The report's charts of each benchmark: lines against size, or bars where no size is swept. */
#include "analysis/report/parts.h"

#include <math.h>

enum { MOST_BARS = 16 };

#define NAMING_SET (CASE_SET | ONLY(DEVICE))
#define SERIES_SET (NAMING_SET & ~ONLY(SIZE))

/* Splits a benchmark's rows into charts until none holds more than `most` groups of `key`. What is
   most worth seeing side by side is split last. */
static grouping split_into_charts(row_list rows, column_set key, size_t most, column_set *split_by,
                                  arena *pool) {
  static const column order[] = {COLUMN_LABEL,     COLUMN_SCOPE,  COLUMN_CACHE,
                                 COLUMN_PRECISION, COLUMN_PARAMS, COLUMN_DEVICE,
                                 COLUMN_VARIANT,   COLUMN_SIZE,   COLUMN_MEMORY};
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

static bool open_chart(report *draft, row_list rows, column_set varying) {
  return open_figure(draft, row_text(rows.items[0], COLUMN_BENCHMARK),
                     caption(draft, rows.items[0], NAMING_SET & ~varying & ~ONLY(BENCHMARK), 0));
}

static const char *series_name(report *draft, const row *record, column_set varying) {
  const char *name = caption(draft, record, varying, varying);
  return name[0] ? name : row_text(record, COLUMN_BENCHMARK);
}

static void add_series(report *draft, const chart *plot, size_t series, row_list rows,
                       const char *name) {
  rows = rows_by_size(rows, draft->pool);
  chart_point *points = arena_allocate(draft->pool, rows.count, sizeof *points);
  for (size_t at = 0; at < rows.count; at++)
    points[at] = point_of_row(rows.items[at], row_elements(rows.items[at]), name, draft->pool);
  chart_add_line(plot, series, points, rows.count);
}

/* A series keeps its look in all of a benchmark's charts, if there are looks enough. */
static size_t look_of(const row *record, const grouping *looks, column_set key, size_t position) {
  for (size_t at = 0; at < looks->count && looks->count <= MOST_SERIES; at++)
    if (rows_agree(record, looks->items[at].items[0], key))
      return at;
  return position;
}

static void add_lines(report *draft, row_list rows, const grouping *looks, column_set look_key) {
  column_set varying = varying_columns(rows, SERIES_SET);
  if (!open_chart(draft, rows, varying | ONLY(SIZE)))
    return;
  chart plot = {draft->page, axis_of_sizes(rows_by_size(rows, draft->pool), "size"),
                .y = {.title = value_title(rows.items[0], draft->pool)}};
  for (size_t at = 0; at < rows.count; at++)
    axis_cover_interval(&plot.y, row_value(rows.items[at]));
  plot.y.is_log = plot.y.most > 40 * plot.y.least;
  chart_open_plot(&plot, arena_format(draft->pool, "%s against size", plot.y.title));
  grouping series = group_rows(rows, varying, draft->pool);
  const char *names[MOST_SERIES] = {0};
  for (size_t at = 0; at < series.count && at < MOST_SERIES; at++) {
    size_t look = look_of(series.items[at].items[0], looks, look_key, at);
    names[look] = series_name(draft, series.items[at].items[0], varying);
    add_series(draft, &plot, look, series.items[at], names[look]);
  }
  chart_close(&plot);
  if (series.count > 1)
    chart_add_legend(draft->page, names, MOST_SERIES);
  close_figure(draft);
}

static void add_bars(report *draft, row_list rows) {
  column_set varying = varying_columns(rows, NAMING_SET);
  if (!open_chart(draft, rows, varying))
    return;
  /* The devices of one case are neighbours. */
  grouping cases = group_rows(rows, CASE_SET, draft->pool);
  row_list best = {arena_allocate(draft->pool, rows.count, sizeof *best.items), 0};
  for (size_t at = 0; at < cases.count; at++) {
    grouping rivals = group_rows(cases.items[at], ONLY(DEVICE), draft->pool);
    for (size_t each = 0; each < rivals.count; each++)
      best.items[best.count++] = fastest_row(rivals.items[each]);
  }
  grouping devices = group_rows(best, ONLY(DEVICE), draft->pool);
  chart_bar *bars = arena_allocate(draft->pool, best.count, sizeof *bars);
  for (size_t at = 0; at < best.count; at++) {
    interval value = row_value(best.items[at]);
    bars[at] =
        (chart_bar){series_name(draft, best.items[at], varying),
                    arena_copy(draft->pool, FIGURE(value.middle)), value, devices.group_of[at]};
  }
  chart_add_bars(draft->page, (axis){.title = value_title(rows.items[0], draft->pool)}, bars,
                 best.count);
  close_figure(draft);
}

static bool sweeps_size(row_list rows, arena *pool) {
  for (size_t at = 0; at < rows.count; at++)
    if (isnan(row_elements(rows.items[at])))
      return false;
  return group_rows(rows, NAMING_SET, pool).count > group_rows(rows, SERIES_SET, pool).count;
}

static void add_benchmark(report *draft, row_list rows) {
  column_set facets = 0;
  grouping charts = sweeps_size(rows, draft->pool)
                        ? split_into_charts(rows, SERIES_SET, MOST_SERIES, &facets, draft->pool)
                        : split_into_charts(rows, NAMING_SET, MOST_BARS, &facets, draft->pool);
  grouping looks = group_rows(rows, SERIES_SET & ~facets, draft->pool);
  for (size_t at = 0; at < charts.count; at++) {
    if (sweeps_size(charts.items[at], draft->pool))
      add_lines(draft, charts.items[at], &looks, SERIES_SET & ~facets);
    else
      add_bars(draft, charts.items[at]);
  }
}

void add_throughput(report *draft) {
  grouping benchmarks = group_rows(rows_measured(draft->rows, NULL, draft->pool),
                                   ONLY(BENCHMARK) | ONLY(UNIT), draft->pool);
  for (size_t at = 0; at < benchmarks.count; at++) {
    const row *first = benchmarks.items[at].items[0];
    if (!cell_is(first, COLUMN_BENCHMARK, "roofline") &&
        !cell_is(first, COLUMN_BENCHMARK, "memory-latency"))
      add_benchmark(draft, benchmarks.items[at]);
  }
}
