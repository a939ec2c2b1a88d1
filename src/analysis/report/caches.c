/* The report's latency against size, with the cache levels that it shows. */
#include "analysis/report/parts.h"

#include <math.h>

enum { MOST_LEVELS = 8 };

/* Within one cache level, TLB misses raise the latency by up to the factor `creep`. The next level
 * is at least `least_step` times slower. */
static const double creep = 1.35, least_step = 1.5;

typedef struct {
  size_t first, last; /* positions in the sweep */
  double latency;
} level;

static double median_latency(const chart_point *points, size_t first, size_t last, arena *pool) {
  size_t count = last - first + 1;
  double *values = arena_allocate(pool, count, sizeof *values);
  for (size_t at = 0; at < count; at++)
    values[at] = points[first + at].y.middle;
  sort_numbers(values, count);
  return quantile(values, count, 0.5);
}

/* A plateau spans at least a doubling of the size. If its latency is close to that of the level
 * before, it is part of that level. */
static size_t find_levels(const chart_point *points, size_t count, level *levels, arena *pool) {
  size_t found = 0;
  for (size_t first = 0, last = 0; first < count && found < MOST_LEVELS; first = ++last) {
    while (last + 1 < count &&
           fabs(log(points[last + 1].y.middle / points[first].y.middle)) < log(creep))
      last++;
    if (points[last].x < 2 * points[first].x)
      continue;
    double latency = median_latency(points, first, last, pool);
    if (found && latency < least_step * levels[found - 1].latency)
      levels[found - 1].last = last;
    else
      levels[found++] = (level){first, last, latency};
  }
  return found;
}

/* The sweep does not show where its last plateau ends, nor whether that is a cache at all. */
static void list_levels(report *self, const chart_point *points, size_t count, const level *levels,
                        size_t found) {
  text_add(self->page, "<ul class=\"findings\">");
  for (size_t at = 0; at < found; at++) {
    bool is_open = levels[at].last + 1 == count;
    text size = {0};
    text_add_byte_count(
        &size, (uint64_t)fmin(points[is_open ? levels[at].first : levels[at].last].x, 1e18));
    markup_format(self->page, "<li><b>Level %zu%s</b> %s %s <span>%s ns</span></li>", at + 1,
                  is_open && at > 0 ? " or memory" : "", is_open ? "from" : "up to", size.bytes,
                  READABLE(levels[at].latency));
    text_free(&size);
  }
  text_add(self->page, "</ul>\n");
}

static void add_sweep(report *self, row_list rows) {
  chart plot = {self->page, chart_axis_of_sizes(rows, "bytes"), .y = {"ns a load", .is_log = true}};
  chart_point *points = arena_allocate(self->pool, rows.count, sizeof *points);
  for (size_t at = 0; at < rows.count; at++) {
    points[at] = point_of_row(rows.items[at], row_elements(rows.items[at]), "", self->pool);
    chart_axis_cover_interval(&plot.y, points[at].y);
  }
  level levels[MOST_LEVELS];
  size_t found = find_levels(points, rows.count, levels, self->pool);
  list_levels(self, points, rows.count, levels, found);
  chart_open_plot(&plot, "Latency against size");
  for (size_t at = 0; at < found; at++) {
    double left = chart_x(&plot, points[levels[at].first].x);
    double right = chart_x(&plot, points[levels[at].last].x);
    markup_format(self->page,
                  "<rect class=\"level\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>",
                  left, plot.top, right - left, plot.bottom - plot.top);
    bool is_high = chart_axis_position(&plot.y, levels[at].latency) > 0.75;
    chart_add_text(&plot, "note middle", (left + right) / 2,
                   is_high ? plot.bottom - 6 : plot.top + 12,
                   arena_format(self->pool, "%zu", at + 1));
  }
  chart_add_line(&plot, 0, points, rows.count);
  chart_close(&plot);
}

void add_cache_levels(report *self) {
  column_set key = CASE_SET & ~ONLY(SIZE);
  grouping sweeps = group_rows(rows_measured(self->rows, "memory-latency", self->pool),
                               key | ONLY(DEVICE), self->pool);
  for (size_t at = 0; at < sweeps.count; at++) {
    row_list rows = rows_by_size(sweeps.items[at], self->pool);
    if (!rows.count || !open_figure(self, row_text(rows.items[0], COLUMN_DEVICE),
                                    caption(self, rows.items[0], key, 0)))
      continue;
    add_sweep(self, rows);
    add_caveats(self, rows);
    close_figure(self);
  }
}
