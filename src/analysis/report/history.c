/* The report's charts of each case over many runs, with the findings of `trend`. */
#include "analysis/report/parts.h"

#include <math.h>
#include <string.h>
#include <time.h>

enum { DAY = 24 * 3600, DATE_TICKS = 4 };

/* The figure that has this speed, in the unit of the last measured row. */
static double figure_at(const finding *each, double speed) {
  bool is_time = each->figure == COLUMN_TOTAL_MS ||
                 row_measures_time(each->measured.items[each->measured.count - 1]);
  return exp(is_time ? -speed : speed);
}

static double run_of(const row *record) {
  return (double)dated_of(record)->run;
}

/* Runs are evenly spaced, and some are labelled with their dates. */
static chart_axis axis_of_runs(row_list runs) {
  chart_axis scale = {"run", .has_data = true, .most = (double)(runs.count - 1)};
  bool is_short = dated_of(runs.items[runs.count - 1])->time - dated_of(runs.items[0])->time < DAY;
  scale.tick_count = runs.count < DATE_TICKS ? runs.count : DATE_TICKS;
  for (size_t at = 0; at < scale.tick_count; at++) {
    size_t run = at * (runs.count - 1) / (scale.tick_count - 1);
    time_t time = (time_t)dated_of(runs.items[run])->time;
    scale.ticks[at].value = (double)run;
    strftime(scale.ticks[at].label.string, sizeof scale.ticks[at].label.string,
             is_short ? "%H:%M" : "%b %d", gmtime_r(&time, &(struct tm){0}));
  }
  return scale;
}

static void add_cause(report *self, const finding *each, const char *title, column which) {
  const char *after = row_text(finding_step_row(each), which);
  const char *before = row_text(each->measured.items[each->change.start - 1], which);
  bool has_changed = before[0] && strcmp(before, after) != 0;
  if (after[0])
    markup_format(self->page, "<li>%s %s%s<b>%s</b></li>", title, has_changed ? before : "",
                  has_changed ? " → " : "", after);
}

static void add_words(report *self, const finding *each) {
  text_add(self->page, "<ul class=\"findings\">");
  if (finding_has_change(each))
    markup_format(self->page, "<li><b class=\"%s\">%s %s</b> to %s× the speed%s%s</li>",
                  each->change.size < 0 ? "costs" : "pays", finding_word(each),
                  each->change.size < 0 ? "down" : "up", READABLE(exp(each->change.size)),
                  finding_step_row(each) ? ", since " : "", finding_since(each));
  else if (each->change.shape == SHAPE_STEADY)
    text_add(self->page, "<li>steady</li>");
  if (finding_step_row(each)) {
    add_cause(self, each, "Driver", COLUMN_DRIVER);
    add_cause(self, each, "Tags", COLUMN_TAGS);
  }
  const char *note = finding_note(each, self->pool);
  if (note[0])
    markup_format(self->page, "<li>%s</li>", note);
  text_add(self->page, "</ul>\n");
}

static void add_chart(report *self, const finding *each) {
  row_list rows = each->measured;
  const char *unit =
      each->figure == COLUMN_VALUE ? row_text(rows.items[rows.count - 1], COLUMN_UNIT) : "total ms";
  chart plot = {self->page, axis_of_runs(each->device->runs), .y = {.title = unit}};
  chart_point *points = arena_allocate(self->pool, rows.count, sizeof *points);
  chart_point *fitted = arena_allocate(self->pool, rows.count, sizeof *fitted);
  for (size_t at = 0; at < rows.count; at++) {
    double y = figure_at(each, each->speeds[at]);
    const char *origin =
        row_cells(rows.items[at], ONLY(TAGS) | ONLY(DRIVER) | ONLY(TIMESTAMP), " · ", self->pool);
    points[at] = (chart_point){run_of(rows.items[at]),
                               {y, y, y},
                               arena_format(self->pool, "%s %s%s · %s", READABLE(y), unit,
                                            doubt_mark(rows.items[at]), origin),
                               doubt_word(rows.items[at])[0] != '\0'};
    chart_axis_cover(&plot.y, y);
    y = each->change.fitted ? figure_at(each, each->change.fitted[at]) : y;
    fitted[at] = (chart_point){points[at].x, {y, y, y}, .tip = NULL};
  }
  chart_open_plot(&plot, arena_format(self->pool, "%s in each run", unit));
  if (finding_step_row(each))
    markup_format(self->page, "<path class=\"baseline dashed\" d=\"M%.1f %.1fV%.1f\"/>",
                  chart_x(&plot, points[each->change.start].x), plot.top, plot.bottom);
  chart_add_line(&plot, 0, points, rows.count);
  if (finding_has_change(each))
    chart_add_line(&plot, each->change.size < 0 ? 1 : 2, fitted, rows.count);
  chart_close(&plot);
}

static void add_case(report *self, const finding *each) {
  row named = *each->latest;
  named.cells[COLUMN_DEVICE] = each->device->name;
  column_set naming = (CASE_SET & ~ONLY(BENCHMARK)) | ONLY(DEVICE) | each->series->settings;
  if (!open_figure(self, row_cells(&named, workload_columns(&named), " ", self->pool),
                   caption(self, &named, naming & ~workload_columns(&named), 0)))
    return;
  add_words(self, each);
  if (each->measured.count > 1)
    add_chart(self, each);
  add_caveats(self, (row_list){(const row *[]){each->latest}, 1});
  close_figure(self);
}

static const char *describe_regression(report *self, const finding *each) {
  row named = *each->latest;
  named.cells[COLUMN_DEVICE] = each->device->name;
  const char *name = short_caption(self, &named, SHORT_NAME_SET | ONLY(LABEL) | ONLY(DEVICE));
  if (each->is_broken)
    return arena_format(self->pool, "%s, which is now: %s", name,
                        status_words(row_status_of(&named)));
  return arena_format(
      self->pool, "%s, which is %s× slower %s%s", name, READABLE(exp(-each->change.size)),
      finding_step_row(each) ? "since " : "after a gradual drift", finding_since(each));
}

static void answer(report *self, const findings *found) {
  const finding *worst = NULL;
  size_t regressions = 0, steady = 0;
  for (const finding *each = found->items; each < found->items + found->count; each++) {
    steady += each->change.shape == SHAPE_STEADY;
    if (!finding_is_regression(each))
      continue;
    regressions++;
    if (!worst ||
        (!worst->is_broken && (each->is_broken || each->change.size < worst->change.size)))
      worst = each;
  }
  const char *others = arena_format(self->pool, "Of %s with enough runs to judge, %zu held steady.",
                                    counted(found->judged, "case", self->pool), steady);
  if (worst)
    add_answer(
        self, TONE_BAD, "",
        arena_format(self->pool, "Yes: %s slower or broken.",
                     regressions == 1 ? "1 case is"
                                      : arena_format(self->pool, "%zu cases are", regressions)),
        arena_format(self->pool, "The worst is %s. %s", describe_regression(self, worst), others));
  else
    add_answer(self, TONE_GOOD, "", "No case is clearly slower, or broken.", others);
}

/* Regressions come first, and then other changes, since the section may not hold every case. */
void add_histories(report *self) {
  const findings *found = &self->trends;
  if (found->judged)
    answer(self, found);
  for (int rank = 0; found->count && rank < 3; rank++)
    for (const finding *each = found->items; each < found->items + found->count; each++)
      if (each->series->rows.count >= (found->judged ? 2 : 3) &&
          rank == (finding_is_regression(each) ? 0
                   : finding_has_change(each)  ? 1
                                               : 2))
        add_case(self, each);
}
