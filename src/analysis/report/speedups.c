/* The report's comparisons of devices, of sides, and of two runs. The figures are those of `diff`.
 */
#include "analysis/compare/lateness.h"
#include "analysis/compare/pairs.h"
#include "analysis/models/models.h"
#include "analysis/report/parts.h"
#include "analysis/report/speedup_charts.h"
#include "analysis/summary/winners.h"

#include <math.h>

/* Each comparison costs as much as its baseline has rows. */
enum { MOST_COMPARED = 24, MOST_NAMED = 4 };

/* Says which is faster, by a ratio that is above 1. */
static void answer_ratio(report *self, const comparison *both, const char *subject,
                         interval speedup, bool is_clear, const char *more) {
  bool other_leads = speedup.middle >= 1;
  interval lead = other_leads ? speedup : inverse_of(speedup, 1);
  const char *ratio = arena_format(
      self->pool, "%s is %s× as fast as %s", (other_leads ? both->other : both->base).name,
      READABLE(lead.middle), (other_leads ? both->base : both->other).name);
  const char *rest =
      arena_format(self->pool, "(95%% interval: %s)%s.", interval_words(lead, self->pool), more);
  if (is_clear)
    add_answer(self, TONE_PLAIN, subject, ratio, rest);
  else
    add_answer(self, TONE_PLAIN, subject,
               "No clear difference:", arena_format(self->pool, "%s %s", ratio, rest));
}

static bool is_clear_change(interval speedup) {
  return judge_speedup(speedup, DEFAULT_THRESHOLD) >= TREND_FASTER;
}

static void answer_mean(report *self, const comparison *both, const char *subject, bool is_total) {
  mean_speedup overall = overall_mean(both, self->pool);
  interval mean = is_total ? overall.total_speedup : overall.speedup;
  if (isnan(mean.middle))
    return;
  size_t cases = 0, ahead = 0, behind = 0;
  for (const pair *match = both->pairs; match < both->pairs + both->count; match++) {
    interval own = is_total ? match->total_speedup : match->speedup;
    cases += isfinite(own.high);
    if (is_clear_change(own))
      *((own.middle > 1) == (mean.middle >= 1) ? &ahead : &behind) += 1;
  }
  text more = {0};
  text_format(&more, cases == 1 ? ", in the %s that both ran" : ", on average over %s",
              counted(cases, "case", self->pool));
  if (behind && cases > 1)
    text_format(&more, ", but it is clearly slower in %zu", behind);
  const char *doubts = comparison_doubts(both);
  text_format(&more, "%s%s", doubts[0] ? "; " : "", doubts);
  answer_ratio(self, both, subject, mean, is_clear_change(mean) || ahead == cases,
               keep_text(&more, self->pool));
}

static bool is_not_frames(const row *record) {
  return !row_is_frames(record);
}

/* Each case that ran end to end, in the mode that `summary` names. */
static row_list best_modes(row_list rows, arena *pool) {
  grouping cases =
      group_rows(rows_to_rank(rows_where(rows, is_not_frames, pool), pool), RANKED_CASE_SET, pool);
  row_list best = {arena_allocate(pool, cases.count, sizeof *best.items), cases.count};
  for (size_t at = 0; at < cases.count; at++)
    best.items[at] = cases.items[at].count == 1 ? cases.items[at].items[0]
                                                : rank_case(cases.items[at], pool).best;
  return best;
}

static bool times_kernels(const row *record) {
  return row_has_figures(record) && !row_is_transfer(record) && !row_is_frames(record);
}

/* Each case once, so that one that ran in many modes does not outweigh the others. */
static row_list best_kernels(row_list rows, arena *pool) {
  grouping cases = group_rows(rows_where(rows, times_kernels, pool), RANKED_CASE_SET, pool);
  row_list best = {arena_allocate(pool, cases.count, sizeof *best.items), cases.count};
  for (size_t at = 0; at < cases.count; at++)
    best.items[at] = fastest_row(cases.items[at]);
  return best;
}

static row_list shipped_frames(row_list rows, arena *pool) {
  frame_choices all = choose_frames(rows, pool);
  row_list chosen = {all.firsts.items, 0};
  for (size_t at = 0; at < all.count; at++)
    if (all.items[at].chosen)
      chosen.items[chosen.count++] = all.items[at].chosen;
  return chosen;
}

/* Compares only the rows that `pick` takes from each side, whatever their mode and `in_flight`. */
static comparison compare_best(const comparison *all, row_list (*pick)(row_list, arena *),
                               arena *pool) {
  comparison both = {.base = {all->base.name, .rows = pick(all->base.rows, pool)},
                     .other = {all->other.name, .rows = pick(all->other.rows, pool)},
                     .ignored = ONLY(MEMORY) | ONLY(IN_FLIGHT)};
  compare(&both, DEFAULT_THRESHOLD, pool);
  return both;
}

static const char *pair_mark(const row *base, const row *other) {
  return doubt_mark(doubt_word(base)[0] && !row_is_unverified(other) ? base : other);
}

static void answer_frames(report *self, const comparison *all) {
  comparison both = compare_best(all, shipped_frames, self->pool);
  size_t named = 0;
  column_set naming = ONLY(BENCHMARK) | ONLY(SIZE) | ONLY(PARAMS) | ONLY(LABEL) | ONLY(RATE) |
                      varying_columns(both.other.rows, PIPELINE_SET);
  for (const pair *match = both.pairs; match < both.pairs + both.count; match++) {
    if (isnan(match->total_speedup.middle) || named++ >= MOST_NAMED)
      continue;
    const char *subject =
        arena_format(self->pool, "A frame of %s", short_caption(self, match->other, naming));
    bool base_keeps_up = row_keeps_up(match->base), other_keeps_up = row_keeps_up(match->other);
    const char *times =
        arena_format(self->pool, "A typical frame takes %s ms on %s, and %s ms on %s%s",
                     READABLE(row_total(match->base).middle), both.base.name,
                     READABLE(row_total(match->other).middle), both.other.name,
                     pair_mark(match->base, match->other));
    if (base_keeps_up && other_keeps_up)
      answer_ratio(self, &both, subject, match->total_speedup,
                   is_clear_change(match->total_speedup), arena_format(self->pool, ". %s", times));
    else
      add_answer(self, TONE_PLAIN, subject,
                 base_keeps_up || other_keeps_up
                     ? arena_format(self->pool, "Only %s keeps up.",
                                    (base_keeps_up ? both.base : both.other).name)
                     : "Neither keeps up.",
                 arena_format(self->pool, "%s.", times));
  }
}

/* Each device runs a model in its own fastest way. */
static void answer_models(report *self, const comparison *both) {
  model_list bases = find_models(both->base.rows, self->pool);
  model_list others = find_models(both->other.rows, self->pool);
  grouping labels =
      group_rows(rows_joined(bases.names, others.names, self->pool), ONLY(LABEL), self->pool);
  for (size_t at = 0; at < labels.count && at < MOST_NAMED; at++) {
    grouping sides = group_rows(labels.items[at], ONLY(DEVICE), self->pool);
    if (sides.count < 2)
      continue;
    const model *base = fastest_model(sides.items[0]), *other = fastest_model(sides.items[1]);
    const char *subject = model_name(base, ONLY(LABEL), self->pool);
    column_set free_axes = ONLY(MEMORY) | ONLY(VARIANT) | ONLY(PRECISION);
    const char *mismatch = models_mismatch(base, other, free_axes, self->pool);
    if (mismatch) {
      add_answer(self, TONE_DOUBT, subject, "Not compared:",
                 base->why_not || other->why_not ? "one of them has no total."
                                                 : arena_format(self->pool, "%s.", mismatch));
      continue;
    }
    interval speedup = models_speedup(base, other, self->pool);
    const row *names[] = {&base->name, &other->name};
    bool differ = varying_columns((row_list){names, 2}, free_axes);
    answer_ratio(self, both, subject, speedup, is_clear_change(speedup),
                 arena_format(self->pool, "%s%s",
                              differ ? ", each in its fastest variant, precision and mode" : "",
                              pair_mark(names[0], names[1])));
  }
}

static void answer_verdicts(report *self, const comparison *both) {
  size_t regressions = 0;
  for (verdict each = 0; each < VERDICT_COUNT; each++)
    regressions += verdict_is_regression(each) ? both->verdicts[each] : 0;
  add_answer(self, regressions ? TONE_BAD : TONE_PLAIN,
             arena_format(self->pool, "%s against %s", both->other.name, both->base.name),
             regressions ? arena_format(self->pool, "%s got worse.",
                                        counted(regressions, "case", self->pool))
                         : "No case is clearly worse.",
             arena_format(
                 self->pool, "The verdicts are %s.%s", verdict_counts(both, self->pool),
                 both->verdicts[VERDICT_UNCLEAR] ? " An unclear case was too noisy to tell." : ""));
}

/* Sides, and two runs of one device, are versions of one thing: every case should hold its speed.
   Between devices, only each one's best counts. */
static bool are_versions(const row *base, const row *other) {
  return !rows_agree(base, other, ONLY(SIDE)) ||
         rows_agree(base, other, ONLY(DEVICE_VERSION) | ONLY(PLATFORM) | ONLY(HOST));
}

static void add_comparison(report *self, const named_rows *base, const named_rows *other) {
  comparison all = {.base = {base->name, .rows = base->rows},
                    .other = {other->name, .rows = other->rows}};
  if (are_versions(base->rows.items[0], other->rows.items[0]))
    compare(&all, DEFAULT_THRESHOLD, self->pool);
  if (all.matched) {
    answer_verdicts(self, &all);
    add_case_changes(self, &all);
  }
  comparison best = compare_best(&all, best_modes, self->pool);
  comparison kernels = compare_best(&all, best_kernels, self->pool);
  answer_frames(self, &all);
  answer_models(self, &all);
  answer_mean(self, &best, "End to end, each in its best memory mode", true);
  answer_mean(self, &kernels, "Kernels alone", false);
  add_mean_speedups(self, &best, "End to end", true);
  add_mean_speedups(self, &kernels, "Kernels alone", false);
}

/* The first device; or for a later side, the first side's device of the same rank. */
static size_t baseline_of(named_row_lists devices, size_t which) {
  const row *first = devices.items[0].rows.items[0], *own = devices.items[which].rows.items[0];
  size_t rank = 0;
  for (size_t at = 0; at < which; at++)
    rank += rows_agree(devices.items[at].rows.items[0], own, ONLY(SIDE));
  for (size_t at = 0; at < which && !rows_agree(first, own, ONLY(SIDE)); at++)
    if (rows_agree(devices.items[at].rows.items[0], first, ONLY(SIDE)) && rank-- == 0)
      return at;
  return 0;
}

void add_device_speedups(report *self) {
  arena *outer = self->pool;
  for (size_t at = 1; at < self->devices.count && at <= MOST_COMPARED; at++) {
    arena pool = {0};
    self->pool = &pool;
    add_comparison(self, &self->devices.items[baseline_of(self->devices, at)],
                   &self->devices.items[at]);
    arena_free(&pool);
  }
  self->pool = outer;
  if (self->devices.count > MOST_COMPARED + 1)
    self->footnote =
        arena_format(outer, "Only the first %d devices are compared.", MOST_COMPARED + 1);
}
