/* Turns each series' rows into speeds that can be compared, and looks for a change in them. */
#include "analysis/trend/findings.h"

#include "analysis/compare/work_change.h"
#include "analysis/figures.h"
#include "analysis/trend/dating.h"

#include <math.h>

/* A case that is absent from this many of the latest runs has been retired. One is not enough,
   since the latest run may be a lone shard or a filtered rerun. */
enum { RUNS_UNTIL_RETIRED = 3 };

/* Unverified rows count only for a case that was never verified. */
static row_list measured_rows(const case_series *series, arena *pool) {
  row_list rows = rows_measured(series->rows, NULL, pool), kept = {rows.items, 0};
  for (size_t at = 0; at < rows.count; at++)
    if (series->first_ok_run == SIZE_MAX || row_is_ok(rows.items[at]))
      kept.items[kept.count++] = rows.items[at];
  return kept;
}

static double speed_of(const row *record, column figure) {
  double number = log(row_number(record, figure));
  return figure == COLUMN_VALUE && !row_measures_time(record) ? number : -number;
}

/* The logarithm of the speed-up from one row to the next; not finite if they cannot be compared. */
static double speedup_to(const row *before, const row *after, column figure) {
  bool has_one_unit = rows_agree(before, after, ONLY(UNIT));
  bool has_same_work =
      has_one_unit && before->cells[COLUMN_WORK] && rows_agree(before, after, ONLY(WORK));
  if (!has_same_work && figure == COLUMN_TOTAL_MS && has_one_unit && did_other_work(before, after))
    return NAN;
  if (!has_same_work && figure == COLUMN_VALUE &&
      (!has_one_unit || !isnan(work_count_change(before, after))))
    figure = COLUMN_KERNEL_MS;
  return speed_of(after, figure) - speed_of(before, figure);
}

/* NULL unless the host bears on the figure. A row without a probe takes its neighbour's. */
static const double *host_speeds_of(row_list rows, column figure, arena *pool) {
  if (figure == COLUMN_VALUE && row_number(rows.items[rows.count - 1], COLUMN_VALUE_ON_HOST) == 0)
    return NULL;
  double *speeds = arena_allocate(pool, rows.count, sizeof *speeds);
  for (size_t at = 0; at < rows.count; at++) {
    double speed = speed_of(rows.items[at], COLUMN_HOST_PROBE_MS);
    speeds[at] = isfinite(speed) ? speed : at ? speeds[at - 1] : NAN;
  }
  for (size_t at = rows.count - 1; at-- > 0;)
    speeds[at] = isnan(speeds[at]) ? speeds[at + 1] : speeds[at];
  return isnan(speeds[0]) ? NULL : speeds;
}

/* Works back from the last row, for as long as rows can be compared. */
static finding judge_figure(finding each, column figure, double threshold, arena *pool) {
  row_list rows = each.measured;
  double *speeds = arena_allocate(pool, rows.count, sizeof *speeds);
  size_t first = rows.count - 1;
  speeds[first] = speed_of(rows.items[first], figure);
  for (; first > 0; first--) {
    speeds[first - 1] =
        speeds[first] - speedup_to(rows.items[first - 1], rows.items[first], figure);
    if (!isfinite(speeds[first - 1]))
      break;
  }
  each.figure = figure;
  each.measured = (row_list){rows.items + first, rows.count - first};
  each.speeds = speeds + first;
  speed_series series = {each.speeds, host_speeds_of(each.measured, figure, pool),
                         each.measured.count};
  each.change = find_change(series, threshold, pool);
  return each;
}

bool finding_has_change(const finding *each) {
  return each->change.shape == SHAPE_STEP || each->change.shape == SHAPE_DRIFT;
}

static bool is_slower(const finding *each) {
  return finding_has_change(each) && each->change.size < 0;
}

static int importance(const finding *each) {
  if (finding_has_change(each))
    return is_slower(each) ? 4 : 3;
  return each->change.excused < 0 ? 2 : each->change.shape == SHAPE_STEADY;
}

/* Where both figures show one step, both help to date it. Their scores are averaged and not added,
   since the two share much of their noise. */
static void pool_scores(finding *kept, const finding *other) {
  change *step = &kept->change;
  const change *twin = &other->change;
  if (step->shape != SHAPE_STEP || twin->shape != SHAPE_STEP ||
      is_slower(kept) != is_slower(other) || kept->measured.count != other->measured.count ||
      step->start > twin->start + 2 || twin->start > step->start + 2 ||
      !isfinite(twin->start_scores[step->start]))
    return;
  for (size_t at = 0; at < kept->measured.count; at++)
    step->start_scores[at] = (step->start_scores[at] + twin->start_scores[at]) / 2;
}

/* A sweep's row that fails early records fewer knobs, and so starts a series of its own. */
static bool was_ok(const case_series *series) {
  for (size_t at = 0; at < series->rows.count; at++)
    if (row_is_ok(series->rows.items[at]))
      return true;
  return series->first_ok_run < dated_of(series->rows.items[0])->run;
}

static finding judge_series(const device_history *device, const case_series *series,
                            double threshold, arena *pool) {
  const row *latest = series->rows.items[series->rows.count - 1];
  finding each = {device,
                  series,
                  latest,
                  COLUMN_VALUE,
                  measured_rows(series, pool),
                  .change = {.size = NAN},
                  .is_current = dated_of(latest)->run + RUNS_UNTIL_RETIRED >= device->runs.count,
                  .is_broken =
                      (row_has_failed(latest) || row_is_unverified(latest)) && was_ok(series)};
  if (!each.measured.count)
    return each;
  finding value = judge_figure(each, COLUMN_VALUE, threshold, pool);
  finding total = judge_figure(each, COLUMN_TOTAL_MS, threshold, pool);
  pool_scores(&value, &total);
  return importance(&total) > importance(&value) ? total : value;
}

static void add_device(findings *found, const device_history *device, double threshold,
                       arena *pool) {
  undated_step *steps = arena_allocate(pool, device->series_count, sizeof *steps);
  size_t step_count = 0;
  for (size_t at = 0; at < device->series_count; at++) {
    finding *each = &found->items[found->count++];
    *each = judge_series(device, &device->series[at], threshold, pool);
    found->judged += each->change.shape != SHAPE_UNKNOWN;
    if (each->change.shape == SHAPE_STEP)
      steps[step_count++] = (undated_step){each->measured, &each->change};
  }
  date_steps(steps, step_count, device->runs.count);
}

bool find_trends(findings *found, const results *files, size_t count, double threshold, arena *pool,
                 failure *error) {
  histories devices;
  *found = (findings){0};
  if (!histories_of_files(&devices, files, count, pool, error))
    return false;
  size_t total = 0;
  for (size_t at = 0; at < devices.count; at++)
    total += devices.items[at].series_count;
  found->items = arena_allocate(pool, total, sizeof *found->items);
  for (size_t at = 0; at < devices.count; at++)
    add_device(found, &devices.items[at], threshold, pool);
  return true;
}

bool finding_is_regression(const finding *each) {
  return each->is_current && (each->is_broken || is_slower(each));
}

const char *finding_word(const finding *each) {
  return CLS_WORDS("", "steady", "step", "drift")[each->change.shape];
}

const row *finding_step_row(const finding *each) {
  return each->change.shape == SHAPE_STEP ? each->measured.items[each->change.start] : NULL;
}

const char *finding_since(const finding *each) {
  const row *first = finding_step_row(each);
  return first ? row_text(each->device->runs.items[dated_of(first)->run], COLUMN_TIMESTAMP) : "";
}

const char *finding_note(const finding *each, arena *pool) {
  text note = {0};
  if (!row_is_ok(each->latest)) {
    const char *reason = row_has_figures(each->latest) ? "" : row_text(each->latest, COLUMN_REASON);
    text_format(&note, "%s%s%s%s", each->is_broken ? "was ok, now " : "",
                row_text(each->latest, COLUMN_STATUS), reason[0] ? ": " : "", reason);
  }
  if (each->change.shape == SHAPE_UNKNOWN) {
    text_separate(&note, "; ");
    text_format(&note, "too few runs: %zu of the %d needed", each->measured.count, LEAST_RUNS);
  }
  if (each->change.excused < 0 && !is_slower(each)) {
    text_separate(&note, "; ");
    text_format(&note, "%.0f%% slower, but the host was slower too",
                100 * expm1(-each->change.excused));
  }
  if (!each->is_current) {
    text_separate(&note, "; ");
    text_format(&note, "last run at %s", row_text(each->latest, COLUMN_TIMESTAMP));
  }
  const char *kept = arena_copy(pool, text_string(&note));
  text_free(&note);
  return kept;
}
