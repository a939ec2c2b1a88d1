/* Draws axes, lines, markers and bars. Colours and type are in report.css. */
#include "analysis/report/chart.h"

#include "analysis/markup.h"
#include "base/utf8.h"

#include <math.h>
#include <string.h>

enum { BAR_PITCH = 31, BAR_HEIGHT = 11, LINE_LETTERS = 52 };

/* Relative paths, from the marker's centre. */
static const char *const marker_shapes[MOST_SERIES] = {
    "m-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0-6.4 0",
    "m-2.9-2.9h5.8v5.8h-5.8z",
    "m0-4l3.9 6.8h-7.8z",
    "m0-4.1l4.1 4.1l-4.1 4.1l-4.1-4.1z",
    "m0 4l3.9-6.8h-7.8z",
    "m-1.4-4h2.8v2.6h2.6v2.8h-2.6v2.6h-2.8v-2.6h-2.6v-2.8h2.6z",
    "m-4 0l6.8-3.9v7.8z",
    "m4 0l-6.8-3.9v7.8z"};

double chart_x(const chart *plot, double value) {
  return plot->left + (plot->right - plot->left) * chart_axis_position(&plot->x, value);
}

double chart_y(const chart *plot, double value) {
  return plot->bottom - (plot->bottom - plot->top) * chart_axis_position(&plot->y, value);
}

void chart_add_text(const chart *plot, const char *style, double x, double y, const char *string) {
  markup_format(plot->page, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">%s</text>", style, x, y,
                string);
}

static void add_axis_title(const chart *plot, const chart_axis *scale, const char *turn, double x,
                           double y) {
  markup_format(plot->page,
                "<text class=\"axis-title\" transform=\"translate(%.1f %.1f)%s\">%s%s</text>\n", x,
                y, turn, scale->title, scale->is_log ? " (log scale)" : "");
}

static void add_y_axis(const chart *plot) {
  for (const tick *each = plot->y.ticks; each < plot->y.ticks + plot->y.tick_count; each++) {
    double y = chart_y(plot, each->value);
    markup_format(plot->page, "<path class=\"grid\" d=\"M%.1f %.1fH%.1f\"/>", plot->left, y,
                  plot->right);
    chart_add_text(plot, "tick end", plot->left - 5, y + 3.5, each->label.string);
  }
  add_axis_title(plot, &plot->y, " rotate(-90)", 10, (plot->top + plot->bottom) / 2);
}

static void add_x_axis(const chart *plot) {
  for (const tick *each = plot->x.ticks; each < plot->x.ticks + plot->x.tick_count; each++) {
    double x = chart_x(plot, each->value);
    markup_format(plot->page, "<path class=\"grid\" d=\"M%.1f %.1fV%.1f\"/>", x,
                  plot->y.title ? plot->top : plot->bottom, plot->bottom + 3);
    chart_add_text(plot, "tick middle", x, plot->bottom + 14, each->label.string);
  }
  markup_format(plot->page, "<path class=\"baseline\" d=\"M%.1f %.1fH%.1f\"/>", plot->left,
                plot->bottom, plot->right);
  add_axis_title(plot, &plot->x, "", (plot->left + plot->right) / 2, plot->bottom + 30);
}

void chart_open(chart *plot, const char *description) {
  markup_format(plot->page,
                "<svg class=\"chart\" role=\"img\" aria-label=\"%s\" viewBox=\"0 0 %d %.0f\">\n",
                description, CHART_WIDTH, plot->bottom + 35);
  chart_axis_finish(&plot->x);
  if (plot->y.title) {
    chart_axis_finish(&plot->y);
    add_y_axis(plot);
  }
  add_x_axis(plot);
}

void chart_open_plot(chart *plot, const char *description) {
  plot->left = 50;
  plot->right = CHART_WIDTH - 14;
  plot->top = 8;
  plot->bottom = CHART_HEIGHT - 35;
  chart_open(plot, description);
}

void chart_close(const chart *plot) {
  text_add(plot->page, "</svg>\n");
}

static void add_vertex(const chart *plot, double x, double y) {
  markup_format(plot->page, "%.1f,%.1f ", chart_x(plot, x), chart_y(plot, y));
}

void chart_add_marker(const chart *plot, size_t series, chart_point point) {
  double x = chart_x(plot, point.x);
  markup_format(plot->page,
                "<g class=\"s%zu\"><title>%s</title><path class=\"whisker\" d=\"M%.1f %.1fV%.1f\"/>"
                "<path class=\"marker%s\" d=\"M%.1f %.1f%s\"/></g>\n",
                series % MOST_SERIES, point.tip, x, chart_y(plot, point.y.low),
                chart_y(plot, point.y.high), point.is_doubtful ? " hollow" : "", x,
                chart_y(plot, point.y.middle), marker_shapes[series % MOST_SERIES]);
}

void chart_add_line(const chart *plot, size_t series, const chart_point *points, size_t count) {
  markup_format(plot->page, "<g class=\"s%zu\"><polygon class=\"band\" points=\"",
                series % MOST_SERIES);
  for (size_t at = 0; at < count; at++)
    add_vertex(plot, points[at].x, points[at].y.high);
  for (size_t at = count; at-- > 0;)
    add_vertex(plot, points[at].x, points[at].y.low);
  text_add(plot->page, "\"/><polyline class=\"line\" points=\"");
  for (size_t at = 0; at < count; at++)
    add_vertex(plot, points[at].x, points[at].y.middle);
  text_add(plot->page, "\"/></g>\n");
  /* More markers than this would only hide the line. */
  for (size_t at = 0; at < count; at += count / 48 + 1)
    if (points[at].tip)
      chart_add_marker(plot, series, points[at]);
}

void chart_add_legend(text *page, const char *const *names, size_t count) {
  text_add(page, "<ul class=\"legend\">");
  for (size_t at = 0; at < count; at++)
    if (names[at])
      markup_format(page,
                    "<li><svg class=\"s%zu\" viewBox=\"0 0 10 10\" aria-hidden=\"true\">"
                    "<path class=\"marker\" d=\"M5 5%s\"/></svg>%s</li>",
                    at % MOST_SERIES, marker_shapes[at % MOST_SERIES], names[at]);
  text_add(page, "</ul>\n");
}

static const char *mark_of(const chart_bar *bar) {
  return bar->mark ? bar->mark : "";
}

/* SVG does not wrap, so a label is cut where it would run into the figure beside it. */
static void add_bar_label(const chart *plot, const chart_bar *bar, double y) {
  const char *end = bar->label;
  for (size_t used = strlen(bar->figure) + strlen(mark_of(bar)) + 1; *end && used < LINE_LETTERS;
       used++) {
    size_t length = utf8_length(end);
    used += length > 2; /* East Asian letters are twice as wide */
    end += length ? length : 1;
  }
  text label = {0};
  text_add_bytes(&label, bar->label, (size_t)(end - bar->label));
  text_add(&label, *end ? "…" : "");
  chart_add_text(plot, "label", plot->left, y, text_string(&label));
  text_free(&label);
}

static void add_rectangle(const chart *plot, const char *style, double start, double end,
                          double y) {
  markup_format(plot->page,
                "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\"/>", style,
                fmin(start, end), y, fmax(fabs(end - start), 1), BAR_HEIGHT);
}

static void add_bar(const chart *plot, const chart_bar *bar, double y) {
  double start = chart_x(plot, plot->x.is_log);
  bool has_range = bar->value.low < bar->value.high;
  markup_format(plot->page, "<g class=\"s%zu\"><title>%s", bar->series % MOST_SERIES, bar->label);
  if (has_range)
    markup_format(plot->page, ": %s to %s", READABLE(bar->value.low), READABLE(bar->value.high));
  text_add(plot->page, "</title>");
  add_bar_label(plot, bar, y + 10);
  markup_format(
      plot->page,
      "<text class=\"figure end\" x=\"%.1f\" y=\"%.1f\"><tspan class=\"mark\">%s </tspan>%s</text>",
      plot->right, y + 10, mark_of(bar), bar->figure);
  add_rectangle(plot, "track", plot->left, plot->right, y + 14);
  if (bar->tail > 0)
    add_rectangle(plot, "bar tail", start, chart_x(plot, bar->tail), y + 14);
  add_rectangle(plot, "bar", start, chart_x(plot, bar->value.middle), y + 14);
  if (has_range)
    markup_format(plot->page, "<path class=\"range\" d=\"M%.1f %.1fv5m0-2.5H%.1fm0-2.5v5\"/>",
                  chart_x(plot, bar->value.low), y + 17, chart_x(plot, bar->value.high));
  if (bar->limit > 0)
    markup_format(plot->page, "<path class=\"deadline\" d=\"M%.1f %.1fv%d\"/>",
                  chart_x(plot, bar->limit), y + 12, BAR_HEIGHT + 4);
  text_add(plot->page, "</g>\n");
}

void chart_add_bars(text *page, chart_axis scale, const chart_bar *bars, size_t count) {
  chart plot = {page, scale, .left = 10, .right = CHART_WIDTH - 14,
                .bottom = (double)count * BAR_PITCH};
  if (scale.is_log)
    chart_axis_cover(&plot.x, 1);
  for (size_t at = 0; at < count; at++) {
    chart_axis_cover_interval(&plot.x, bars[at].value);
    if (bars[at].tail > 0 || bars[at].limit > 0)
      chart_axis_cover(&plot.x, fmax(bars[at].tail, bars[at].limit));
  }
  chart_open(&plot, scale.title);
  for (size_t at = 0; at < count; at++)
    add_bar(&plot, &bars[at], (double)at * BAR_PITCH);
  chart_close(&plot);
}
