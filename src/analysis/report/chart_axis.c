/* Chooses ranges and ticks. */
#include "analysis/report/chart_axis.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Wider than any measurement, and narrow enough that no arithmetic on a range overflows. */
static double bounded(double value) {
  return fmin(fmax(value, 1e-30), 1e30);
}

void chart_axis_cover(chart_axis *scale, double value) {
  if (isnan(value))
    return;
  value = bounded(scale->ceiling > 0 ? fmin(value, scale->ceiling) : value);
  scale->least = scale->has_data ? fmin(scale->least, value) : value;
  scale->most = scale->has_data ? fmax(scale->most, value) : value;
  scale->has_data = true;
}

/* A very wide interval is covered only in part, so that it does not squash the other points. */
void chart_axis_cover_interval(chart_axis *scale, interval values) {
  chart_axis_cover(scale, fmax(values.low, values.middle / 2));
  chart_axis_cover(scale, fmin(values.high, values.middle * 2));
}

static void add_tick(chart_axis *scale, double value) {
  if (scale->tick_count == MOST_TICKS)
    return;
  tick *added = &scale->ticks[scale->tick_count++];
  added->value = value;
  size_t thousands = value < 1e4 || value >= 1e12 ? 0 : value < 1e6 ? 1 : value < 1e9 ? 2 : 3;
  snprintf(added->label.string, sizeof added->label.string, "%.4g%s",
           value / pow(1000, (double)thousands), CLS_WORDS("", "k", "M", "G")[thousands]);
}

/* The numbers ..., 0.5, 1, 2, 5, 10, 20, ..., with 1 at index 0. */
static double round_number(int index) {
  int place = (index % 3 + 3) % 3, decade = (index - place) / 3;
  return (place == 2 ? 5 : place + 1) * pow(10, decade);
}

static int index_at_or_above(double value) {
  int index = 3 * (int)floor(log10(value));
  while (round_number(index) < value * (1 - 1e-9))
    index++;
  return index;
}

static void finish_linear(chart_axis *scale) {
  double step = round_number(index_at_or_above(scale->most / 6));
  int steps = (int)ceil(scale->most / step - 1e-9);
  scale->least = 0;
  scale->most = steps * step;
  for (int at = 0; at <= steps; at++)
    add_tick(scale, at * step);
}

static void finish_logarithmic(chart_axis *scale) {
  int first = index_at_or_above(scale->least) - 1, last = index_at_or_above(scale->most * 1.02);
  int stride = last - first <= 7 ? 1 : 3 * ((last - first) / 21 + 1);
  scale->least = round_number(first);
  scale->most = round_number(last);
  for (int index = first; index <= last; index++)
    if (index % stride == 0)
      add_tick(scale, round_number(index));
}

void chart_axis_finish(chart_axis *scale) {
  if (!scale->has_data)
    chart_axis_cover(scale, 1);
  if (!scale->tick_count)
    (scale->is_log ? finish_logarithmic : finish_linear)(scale);
}

double chart_axis_position(const chart_axis *scale, double value) {
  double position = scale->is_log
                        ? log(bounded(value) / scale->least) / log(scale->most / scale->least)
                        : value / scale->most;
  return fmin(fmax(position, 0), 1);
}

chart_axis chart_axis_of_sizes(row_list rows, const char *title) {
  chart_axis scale = {title, .is_log = true};
  chart_axis_cover(&scale, row_elements(rows.items[0]));
  chart_axis_cover(&scale, row_elements(rows.items[rows.count - 1]));
  double margin = fmax(pow(scale.most / scale.least, 0.05), 1.05), taken = -1;
  scale.least /= margin;
  scale.most *= margin;
  size_t longest = 0; /* all labels get the same room, so that a regular sweep has regular ticks */
  for (size_t at = 0; at < rows.count; at++) {
    size_t length = strlen(short_size(rows.items[at]).string);
    longest = length > longest ? length : longest;
  }
  for (size_t at = 0; at < rows.count && scale.tick_count < MOST_TICKS; at++) {
    double size = row_elements(rows.items[at]), position = chart_axis_position(&scale, size);
    if (position - taken >= 0.021 * (double)longest + 0.02) {
      scale.ticks[scale.tick_count++] = (tick){size, short_size(rows.items[at])};
      taken = position;
    }
  }
  return scale;
}

figure short_size(const row *record) {
  figure result = {""};
  const char *size = row_text(record, COLUMN_SIZE);
  char *end = NULL;
  unsigned long long first = strtoull(size, &end, 10);
  size_t rank = 1, prefix = 0;
  while (*end == 'x' && strtoull(end + 1, &end, 10) == first)
    rank++;
  if (*end || rank > 3 || row_elements(record) != pow((double)first, (double)rank)) {
    snprintf(result.string, sizeof result.string, "%s", size);
    return result;
  }
  for (; rank == 1 && prefix < 3 && first % 1024 == 0; prefix++)
    first /= 1024;
  snprintf(result.string, sizeof result.string, "%llu%s%s", first,
           CLS_WORDS("", "Ki", "Mi", "Gi")[prefix], CLS_WORDS("", "²", "³")[rank - 1]);
  return result;
}
