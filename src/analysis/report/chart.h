/* Charts as inline SVG. Each is as wide as a phone's screen, and scales up from there. */
#ifndef ANALYSIS_REPORT_CHART_H
#define ANALYSIS_REPORT_CHART_H

#include "analysis/report/chart_axis.h"

enum { CHART_WIDTH = 360, CHART_HEIGHT = 230, MOST_SERIES = 8 };

/* Set `page` and the axes. A chart with no title for y has only an x axis. */
typedef struct {
  text *page;
  chart_axis x, y;
  double left, right, top, bottom; /* the plot's edges; chart_open_plot sets them */
} chart;

typedef struct {
  double x;
  interval y;
  const char *tip;  /* NULL for a point with no marker */
  bool is_doubtful; /* its marker is hollow */
} chart_point;

/* Each rounds the axes and draws them. `description` is for screen readers. */
void chart_open(chart *plot, const char *description);
void chart_open_plot(chart *plot, const char *description);
void chart_close(const chart *plot);

double chart_x(const chart *plot, double value);
double chart_y(const chart *plot, double value);

/* A series differs from the others in both colour and marker. */
void chart_add_line(const chart *plot, size_t series, const chart_point *points, size_t count);
void chart_add_marker(const chart *plot, size_t series, chart_point point);

/* `style` is a list of CSS classes. */
void chart_add_text(const chart *plot, const char *style, double x, double y, const char *string);

/* The legend, as HTML below the chart. Series i has name i, or is absent if that is NULL.
 */
void chart_add_legend(text *page, const char *const *names, size_t count);

typedef struct {
  const char *label, *figure;
  interval value;
  size_t series;
  const char *mark; /* a word of doubt, shown with the figure; may be NULL or empty */
  double tail;      /* if above 0, a paler bar goes on to here */
  double limit;     /* if above 0, a line crosses the bar here */
} chart_bar;

/* A whole chart of horizontal bars, which start from 0, or on a logarithmic axis from 1. */
void chart_add_bars(text *page, chart_axis scale, const chart_bar *bars, size_t count);

#endif
