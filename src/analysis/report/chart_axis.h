/* The scale and the ticks of a chart's axis. */
#ifndef ANALYSIS_REPORT_CHART_AXIS_H
#define ANALYSIS_REPORT_CHART_AXIS_H

#include "analysis/figures.h"

enum { MOST_TICKS = 12 };

typedef struct {
  double value;
  figure label;
} tick;

/* Set the title and is_log, call chart_axis_cover for each value, and then chart_axis_finish. */
typedef struct {
  const char *title;
  bool is_log, has_data;
  double least, most;
  double ceiling; /* if above 0, the range is widened no further */
  tick ticks[MOST_TICKS];
  size_t tick_count;
} chart_axis;

/* Widens the range to include the value. NaN is ignored. */
void chart_axis_cover(chart_axis *scale, double value);
void chart_axis_cover_interval(chart_axis *scale, interval values);

/* Widens the range to round numbers, and puts ticks on them. A linear axis starts at 0. */
void chart_axis_finish(chart_axis *scale);

/* Makes a logarithmic axis of the rows' sizes, which are in rising order, with ticks on as many as
   have room. */
chart_axis chart_axis_of_sizes(row_list rows, const char *title);

/* From 0 at the axis's start to 1 at its end; values outside the range are clamped. */
double chart_axis_position(const chart_axis *scale, double value);

/* A size for a narrow place: 16Mi, 1024², 640×480. */
figure short_size(const row *record);

#endif
