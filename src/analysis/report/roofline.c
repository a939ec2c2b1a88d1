/* The report's rooflines: one for each device and precision whose limits were probed. */
#include "analysis/descriptor.h"
#include "analysis/report/parts.h"
#include "analysis/report/work.h"
#include "base/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WORKLOADS = 24 };

/* In GB/s and in operations a nanosecond; 0 where unknown. */
typedef struct {
  double bandwidth, peak, matrix_peak;
} roofs;

typedef struct {
  const char *name;
  chart_point point;
} workload;

static double intensity_of(const row *probe) {
  const char *string = find_param(probe, "intensity");
  return string ? strtod(string, NULL) : NAN;
}

/* Smaller sizes may fit a cache, so only the largest measures the memory's bandwidth. */
static double memory_bandwidth(row_list device, arena *pool) {
  row_list sizes = rows_by_size(rows_measured(device, "global-bandwidth", pool), pool);
  return sizes.count ? row_value(sizes.items[sizes.count - 1]).middle : 0;
}

static roofs find_roofs(row_list rows, row_list sweep, double bandwidth, arena *pool) {
  roofs found = {.bandwidth = bandwidth};
  row_list probes = rows_measured(rows, "compute", pool);
  for (size_t at = 0; at < probes.count; at++) {
    const row *each = probes.items[at];
    double *roof = probes_op(each, "mma") ? &found.matrix_peak : &found.peak;
    if (!probes_op(each, "dot4") && !probes_op(each, "mixed"))
      *roof = fmax(*roof, row_value(each).middle);
  }
  for (size_t at = 0; at < sweep.count; at++) {
    double value = row_value(sweep.items[at]).middle, intensity = intensity_of(sweep.items[at]);
    found.peak = fmax(found.peak, value);
    if (bandwidth == 0 && intensity > 0)
      found.bandwidth = fmax(found.bandwidth, value / intensity);
  }
  return found;
}

static bool place_workload(report *self, row_list rows, roofs limits, workload *placed) {
  row_list sizes = rows_by_size(rows, self->pool);
  const row *chosen = sizes.count ? sizes.items[sizes.count - 1] : NULL;
  double operations = 0, bytes = 0;
  if (!chosen || !case_work(self->input->known, chosen, &operations, &bytes))
    return false;
  double rate = operations / row_number(chosen, COLUMN_KERNEL_MS) / 1e6;
  double intensity = operations / bytes;
  if (!(rate > 0 && intensity > 0 && isfinite(rate + intensity)))
    return false;
  interval value = row_value(chosen);
  double share = rate / fmin(limits.peak, limits.bandwidth * intensity);
  *placed = (workload){
      arena_format(self->pool, "%s%s", row_text(chosen, COLUMN_BENCHMARK), doubt_mark(chosen)),
      {intensity,
       {rate, rate * value.low / value.middle, rate * value.high / value.middle},
       arena_format(self->pool, "%s: %s at %s operations a byte, %.0f%% of the roof",
                    caption(self, chosen, CASE_SET, 0), READABLE(rate), READABLE(intensity),
                    100 * share),
       doubt_word(chosen)[0] != '\0'}};
  return true;
}

static bool is_workload(const row *record) {
  return !row_is_probe(record) && !row_measures_time(record) &&
         !cell_is(record, COLUMN_UNIT, "images/s") && !cell_is(record, COLUMN_UNIT, "frames/s");
}

static size_t place_workloads(report *self, row_list rows, roofs limits, workload *placed) {
  grouping benchmarks = group_rows(rows, ONLY(BENCHMARK), self->pool);
  size_t count = 0;
  for (size_t at = 0; at < benchmarks.count && count < MOST_WORKLOADS; at++)
    if (is_workload(benchmarks.items[at].items[0]))
      count += place_workload(self, benchmarks.items[at], limits, &placed[count]);
  return count;
}

typedef struct {
  double left, right, middle;
} box;

static bool is_free(box wanted, const box *taken, size_t count, const chart *plot) {
  for (size_t at = 0; at < count; at++)
    if (wanted.left < taken[at].right && taken[at].left < wanted.right &&
        fabs(wanted.middle - taken[at].middle) < 9.5)
      return false;
  return wanted.left > plot->left && wanted.right < CHART_WIDTH && wanted.middle > plot->top &&
         wanted.middle < plot->bottom - 4;
}

/* The nearest free place to either side of a marker. Below comes first, since the roof is above. */
static box place_name(const chart *plot, box marker, double width, const box *taken, size_t count) {
  for (int attempt = 0; attempt < 96; attempt++) {
    int steps = attempt / 4, drop = attempt % 4 < 2 ? 3 + 4 * steps : -8 * steps;
    double left = attempt % 2 ? marker.left - 3 - width : marker.right + 3;
    box wanted = {left, left + width, marker.middle + drop};
    if (is_free(wanted, taken, count, plot))
      return wanted;
  }
  return (box){marker.right + 3, marker.right + 3 + width, marker.middle};
}

static void add_workloads(const chart *plot, const workload *placed, size_t count) {
  box taken[2 * MOST_WORKLOADS];
  for (size_t at = 0; at < count; at++) {
    double x = chart_x(plot, placed[at].point.x);
    taken[at] = (box){x - 4, x + 4, chart_y(plot, placed[at].point.y.middle)};
  }
  for (size_t at = 0; at < count; at++) {
    box marker = taken[at];
    box name = place_name(plot, marker, 5.8 * (double)strlen(placed[at].name), taken, count + at);
    bool is_right = name.left > marker.left;
    double edge = is_right ? name.left : name.right;
    taken[count + at] = name;
    if (fabs(name.middle - marker.middle) > 7)
      markup_format(plot->page, "<path class=\"leader\" d=\"M%.1f %.1fL%.1f %.1f\"/>",
                    marker.left + 4, marker.middle, edge, name.middle);
    chart_add_text(plot, is_right ? "note" : "note end", edge, name.middle + 3, placed[at].name);
  }
  for (size_t at = 0; at < count; at++)
    chart_add_marker(plot, 0, placed[at].point);
}

static void add_roof(const chart *plot, const char *style, double bandwidth, double peak) {
  double start = fmax(plot->x.least, plot->y.least / bandwidth);
  markup_format(plot->page, "<path class=\"%s\" d=\"M%.1f %.1fL%.1f %.1fH%.1f\"/>\n", style,
                chart_x(plot, start), chart_y(plot, start * bandwidth),
                chart_x(plot, peak / bandwidth), chart_y(plot, peak), plot->right);
}

static void draw(report *self, chart *plot, roofs limits, row_list sweep, const workload *placed,
                 size_t count) {
  double highest = fmax(limits.peak, limits.matrix_peak);
  chart_axis_cover(&plot->x, limits.peak / limits.bandwidth / 8);
  chart_axis_cover(&plot->x, highest / limits.bandwidth * 3);
  chart_axis_cover(&plot->y, limits.peak / 8);
  chart_axis_cover(&plot->y, highest * 1.1);
  for (size_t at = 0; at < count; at++) {
    chart_axis_cover(&plot->x, placed[at].point.x);
    chart_axis_cover(&plot->y, placed[at].point.y.middle * 1.1);
    chart_axis_cover(&plot->y, placed[at].point.y.middle / 2);
  }
  for (size_t at = 0; at < sweep.count; at++) {
    chart_axis_cover(&plot->x, intensity_of(sweep.items[at]));
    chart_axis_cover_interval(&plot->y, row_value(sweep.items[at]));
  }
  chart_open_plot(plot, "Roofline");
  if (limits.matrix_peak > limits.peak)
    add_roof(plot, "roof dashed", limits.bandwidth, limits.matrix_peak);
  add_roof(plot, "roof", limits.bandwidth, limits.peak);
  for (const row **each = sweep.items; each < sweep.items + sweep.count; each++)
    if (intensity_of(*each) > 0)
      chart_add_marker(
          plot, 1,
          point_of_row(*each, intensity_of(*each), row_text(*each, COLUMN_PARAMS), self->pool));
  add_workloads(plot, placed, count);
  chart_close(plot);
  if (sweep.count)
    chart_add_legend(self->page, CLS_WORDS("workloads", "roofline probe"), 2);
}

static void add_roofline(report *self, row_list rows, double bandwidth) {
  const char *precision = row_text(rows.items[0], COLUMN_PRECISION);
  const char *unit = precision[0] != 'f' ? "GOP/s" : "GFLOP/s";
  row_list sweep = rows_measured(rows, "roofline", self->pool);
  roofs limits = find_roofs(rows, sweep, bandwidth, self->pool);
  if (limits.bandwidth == 0 || limits.peak == 0)
    return;
  workload placed[MOST_WORKLOADS];
  size_t count = self->figures < MOST_FIGURES ? place_workloads(self, rows, limits, placed) : 0;
  /* Roofs with no point under them repeat the probes' charts, so they are drawn only for fp32. */
  if (!count && !sweep.count && strcmp(precision, "fp32") != 0)
    return;
  const char *matrix =
      arena_format(self->pool, "; dashed, matrix units at %s", READABLE(limits.matrix_peak));
  if (!open_figure(self, caption(self, rows.items[0], ONLY(PRECISION) | ONLY(DEVICE), 0),
                   arena_format(self->pool, "Roofs at %s GB/s and %s %s%s",
                                READABLE(limits.bandwidth), READABLE(limits.peak), unit,
                                limits.matrix_peak > limits.peak ? matrix : "")))
    return;
  chart plot = {self->page, {"operations a byte", .is_log = true}, .y = {unit, .is_log = true}};
  draw(self, &plot, limits, sweep, placed, count);
  close_figure(self);
}

/* Most workloads that are measured in bytes count no operations, so they cannot go on a roofline.
 * They are drawn as a share of the memory's bandwidth. */
static void add_bandwidth_shares(report *self, row_list rows, double bandwidth) {
  grouping benchmarks = group_rows(rows, ONLY(BENCHMARK), self->pool);
  chart_bar bars[MOST_WORKLOADS];
  size_t count = 0;
  for (size_t at = 0; at < benchmarks.count && count < MOST_WORKLOADS; at++) {
    row_list sizes = rows_by_size(benchmarks.items[at], self->pool);
    const row *chosen = sizes.count ? sizes.items[sizes.count - 1] : NULL;
    if (!chosen || !is_workload(chosen) || !cell_is(chosen, COLUMN_UNIT, "GB/s"))
      continue;
    interval value = row_value(chosen);
    double scale = 100 / bandwidth;
    bars[count++] =
        (chart_bar){arena_format(self->pool, "%s %s", row_text(chosen, COLUMN_BENCHMARK),
                                 row_text(chosen, COLUMN_SIZE)),
                    arena_format(self->pool, "%.0f%%", scale * value.middle),
                    {scale * value.middle, scale * value.low, scale * value.high},
                    .mark = doubt_word(chosen)};
  }
  if (!count || !open_figure(self, caption(self, rows.items[0], ONLY(PRECISION) | ONLY(DEVICE), 0),
                             arena_format(self->pool, "Workloads that move bytes, against %s GB/s",
                                          READABLE(bandwidth))))
    return;
  chart_axis share = {.title = "% of the memory's bandwidth"};
  chart_axis_cover(&share, 100);
  chart_add_bars(self->page, share, bars, count);
  close_figure(self);
}

void add_rooflines(report *self) {
  for (size_t device = 0; device < self->devices.count; device++) {
    row_list rows = rows_measured(self->devices.items[device].rows, NULL, self->pool);
    double bandwidth = memory_bandwidth(rows, self->pool);
    grouping precisions = group_rows(rows, ONLY(PRECISION), self->pool);
    for (size_t at = 0; at < precisions.count; at++) {
      add_roofline(self, precisions.items[at], bandwidth);
      if (bandwidth > 0)
        add_bandwidth_shares(self, precisions.items[at], bandwidth);
    }
  }
}
