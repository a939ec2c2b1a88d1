/* Judges the headline figure, the end-to-end figure and the late frames, and keeps the worst. */
#include "analysis/compare/speed.h"

#include "analysis/compare/lateness.h"
#include "analysis/compare/row_measurement.h"
#include "analysis/compare/work_change.h"
#include "analysis/figures.h"
#include "analysis/frames/stages.h"
#include "analysis/wording.h"

#include <math.h>

static const interval unknown = {NAN, NAN, NAN};

typedef struct {
  const row *base, *other;
  double threshold;
  int worst; /* a trend; -1 until a figure has been judged */
  text note;
  arena *pool;
} judgement;

static void add_note(judgement *self, const char *note) {
  text_separate(&self->note, "; ");
  text_add(&self->note, note);
}

static void keep_worst(judgement *self, trend found) {
  self->worst = (int)found > self->worst ? (int)found : self->worst;
}

/* `ends` are the columns of the figure's interval. Returns the speed-up, or `unknown` if a row
   lacks the figure. */
static interval judge_figure(judgement *self, interval speedup, column_set ends) {
  if (!isnormal(speedup.middle))
    return unknown;
  /* A row that is compared with its own copy cannot differ from it, however noisy it is. */
  bool is_copy = speedup.middle == 1 && rows_agree(self->base, self->other, ends);
  keep_worst(self, is_copy ? TREND_SAME : judge_speedup(speedup, self->threshold));
  return speedup;
}

/* The speed-up in `value`; or in kernel time, where the two values measure different things. */
static interval headline_speedup(judgement *self, bool has_one_unit) {
  double change = has_one_unit ? work_count_change(self->base, self->other) : NAN;
  if (has_one_unit && isnan(change))
    return rows_speedup(self->base, self->other, OF_VALUE);
  add_note(self, has_one_unit
                     ? arena_format(self->pool, "the count of work changed by %sx: judged on time",
                                    FIGURE(change))
                     : "the units differ: judged on time");
  return rows_speedup(self->base, self->other, OF_KERNEL);
}

/* Says how large a change the intervals of the two figures leave room for. */
static const char *describe_doubt(const speed_change *found, arena *pool) {
  double slower = 100 * (1 / fmin(found->speedup.low, found->total_speedup.low) - 1);
  double faster = 100 * (fmax(found->speedup.high, found->total_speedup.high) - 1);
  if (isnan(slower + faster))
    return "no figure to compare";
  if (isinf(slower + faster))
    return "too few samples to rule out any change";
  if (slower > 0 && faster > 0)
    return arena_format(pool, "may be %.0f%% slower to %.0f%% faster", ceil(slower), ceil(faster));
  return arena_format(pool, "may be up to %.0f%% %s", ceil(fmax(slower, faster)),
                      slower > 0 ? "slower" : "faster");
}

static void note_change(judgement *self, const char *name, double before, double after) {
  if (!isnan(before + after))
    add_note(self, arena_format(self->pool, "%s %s to %s", name, FIGURE(before), FIGURE(after)));
}

/* Late frames are judged only against one deadline, which `in_flight` and `rate` may set. */
static void judge_late_frames(judgement *self) {
  double before = row_number(self->base, COLUMN_LATE), after = row_number(self->other, COLUMN_LATE);
  if (!(before + after > 0))
    return;
  add_note(self, arena_format(self->pool, "late frames %s to %s", percent_words(before, self->pool),
                              percent_words(after, self->pool)));
  double deadlines =
      row_number(self->other, COLUMN_DEADLINE_MS) / row_number(self->base, COLUMN_DEADLINE_MS);
  if (!(fabs(deadlines - 1) > 0.01))
    keep_worst(self, judge_lateness(self->base, self->other));
}

/* Names the stage of a chain whose time changed most. */
static void note_stage(judgement *self) {
  stage_list before = stages_of(self->base, self->pool), after = stages_of(self->other, self->pool);
  if (!before.count || before.count != after.count)
    return;
  size_t most = 0;
  for (size_t at = 1; at < before.count; at++)
    if (fabs(after.items[at].ms - before.items[at].ms) >
        fabs(after.items[most].ms - before.items[most].ms))
      most = at;
  if (after.items[most].ms != before.items[most].ms)
    note_change(self,
                arena_format(self->pool, "stage %zu (%s) ms", most + 1, after.items[most].name),
                before.items[most].ms, after.items[most].ms);
}

speed_change judge_speed(const row *base, const row *other, double threshold, arena *pool) {
  judgement self = {base, other, threshold, -1, .pool = pool};
  speed_change found = {unknown, unknown, .note = ""};
  bool has_one_unit = rows_agree(base, other, ONLY(UNIT)) ||
                      (row_counts_operations(base) && row_counts_operations(other));
  /* Kernels that overlap slow each other, so with more in flight only the whole counts. */
  if (rows_agree(base, other, ONLY(IN_FLIGHT)))
    found.speedup = judge_figure(&self, headline_speedup(&self, has_one_unit),
                                 ONLY(VALUE_LOW) | ONLY(VALUE_HIGH));
  row_figure total = end_to_end_figure((row_list){(const row *[]){base, other}, 2});
  if (!has_one_unit || !did_other_work(base, other))
    found.total_speedup = judge_figure(&self, rows_speedup(base, other, total),
                                       ONLY(TOTAL_LOW_MS) | ONLY(TOTAL_HIGH_MS));
  if (self.worst < 0 || self.worst == TREND_UNCLEAR) {
    keep_worst(&self, TREND_UNCLEAR);
    add_note(&self, describe_doubt(&found, pool));
  }
  if (total == OF_THROUGHPUT)
    note_change(&self, "frames/s", row_throughput(base), row_throughput(other));
  else if (row_is_paced(other))
    note_change(&self, "p99 ms", row_number(base, COLUMN_P99_MS), row_number(other, COLUMN_P99_MS));
  judge_late_frames(&self);
  if (self.worst >= TREND_FASTER && other->cells[COLUMN_STAGE_MS])
    note_stage(&self);
  found.outcome = (trend)self.worst;
  found.note = self.note.length ? keep_text(&self.note, pool) : "";
  return found;
}
