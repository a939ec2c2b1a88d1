/* The report's charts of speed over time, which show throttling. */
#include "analysis/report/parts.h"

#include <math.h>

enum { MOST_POINTS = 150, LEAST_FOR_TREND = 20 };

/* The median of some neighbouring samples, between their 5th and 95th percentiles. */
static chart_point summarise(const timed_value *samples, size_t count, double *scratch) {
  for (size_t at = 0; at < count; at++)
    scratch[at] = samples[at].value;
  sort_numbers(scratch, count);
  return (chart_point){samples[count / 2].seconds,
                       {quantile(scratch, count, 0.5), quantile(scratch, count, 0.05),
                        quantile(scratch, count, 0.95)},
                       .tip = NULL};
}

static void add_trend(report *self, const trace *samples, double *scratch) {
  size_t tenth = samples->count / 10;
  double first = summarise(samples->values, tenth, scratch).y.middle;
  double last = summarise(samples->values + samples->count - tenth, tenth, scratch).y.middle;
  markup_format(self->page,
                "<ul class=\"findings\"><li>First tenth <b>%s</b>, last tenth <b>%s</b> %s "
                "<span>%+.1f%%</span></li></ul>\n",
                READABLE(first), READABLE(last), row_text(&samples->subject, COLUMN_UNIT),
                100 * (last / first - 1));
}

static void add_trace(report *self, const trace *samples) {
  double *scratch = arena_allocate(self->pool, samples->count, sizeof *scratch);
  if (samples->count >= LEAST_FOR_TREND)
    add_trend(self, samples, scratch);
  chart plot = {self->page,
                {.title = "seconds since the case's first sample"},
                .y = {.title = row_text(&samples->subject, COLUMN_UNIT)}};
  chart_point points[MOST_POINTS];
  size_t count = samples->count < MOST_POINTS ? samples->count : MOST_POINTS;
  for (size_t at = 0; at < count; at++) {
    size_t first = at * samples->count / count, end = (at + 1) * samples->count / count;
    points[at] = summarise(samples->values + first, end - first, scratch);
    points[at].x -= samples->values[0].seconds;
    if (count < LEAST_FOR_TREND)
      points[at].tip = arena_copy(self->pool, READABLE(points[at].y.middle));
    chart_axis_cover_interval(&plot.y, points[at].y);
  }
  double span = samples->values[samples->count - 1].seconds - samples->values[0].seconds;
  chart_axis_cover(&plot.x, span > 0 ? span : 1);
  chart_open_plot(&plot, "Speed over time");
  chart_add_line(&plot, 0, points, count);
  chart_close(&plot);
}

void add_traces(report *self) {
  const trace_list *traces = self->input->traces;
  for (size_t at = 0; at < traces->count; at++) {
    const row *subject = &traces->items[at].subject;
    column_set named = (CASE_SET & ~ONLY(BENCHMARK)) | ONLY(DEVICE);
    if (!open_figure(self, row_text(subject, COLUMN_BENCHMARK),
                     caption(self, subject, named, ONLY(DEVICE))))
      continue;
    add_trace(self, &traces->items[at]);
    close_figure(self);
  }
}
