/* Pairs the rows of two sides, and gives each pair its verdict. */
#include "analysis/compare/pairs.h"

#include "analysis/compare/row_measurement.h"
#include "analysis/figures.h"

#include <math.h>
#include <string.h>

const char *const verdict_names[VERDICT_COUNT] = {"same",   "unclear", "faster", "slower",
                                                  "broken", "missing", "fixed",  "new"};

static const interval unknown = {NAN, NAN, NAN};

bool verdict_is_regression(verdict outcome) {
  return outcome == VERDICT_SLOWER || outcome == VERDICT_BROKEN || outcome == VERDICT_MISSING;
}

/* Judges one figure, and raises `worst` to its trend. */
static interval weigh(const pair *match, row_figure which, double threshold, int *worst) {
  interval speedup = rows_speedup(match->base, match->other, which);
  if (!isnormal(speedup.middle))
    return unknown;
  /* One measurement seen twice has no noise between its copies. */
  bool is_copy = speedup.middle == 1 &&
                 rows_agree(match->base, match->other,
                            which == OF_VALUE ? ONLY(VALUE_LOW) | ONLY(VALUE_HIGH)
                                              : ONLY(TOTAL_LOW_MS) | ONLY(TOTAL_HIGH_MS));
  int found = is_copy ? TREND_SAME : (int)judge_speedup(speedup, threshold);
  *worst = found > *worst ? found : *worst;
  return speedup;
}

static void judge_figures(pair *match, double threshold) {
  const row *base = match->base, *other = match->other;
  int worst = -1;
  if (rows_agree(base, other, ONLY(UNIT)) ||
      (row_counts_operations(base) && row_counts_operations(other)))
    match->speedup = weigh(match, OF_VALUE, threshold, &worst);
  else
    match->note = "the units differ";
  if (worst < 0 || !did_other_work(base, other))
    match->total_speedup = weigh(match, OF_TOTAL, threshold, &worst);
  match->outcome = worst < 0 ? VERDICT_UNCLEAR : (verdict)worst;
}

static const char *explain_failure(const row *record, const char *opening, arena *pool) {
  const char *reason = row_text(record, COLUMN_REASON);
  return arena_format(pool, "%s%s%s%s", opening, row_text(record, COLUMN_STATUS),
                      reason[0] ? ": " : "", reason);
}

static void judge_pair(comparison *both, pair *match, double threshold, arena *pool) {
  bool was_ok = row_is_ok(match->base), is_ok = row_is_ok(match->other);
  both->matched += was_ok || is_ok;
  if (was_ok && is_ok) {
    judge_figures(match, threshold);
    both->single_round += !(row_number(match->base, COLUMN_ROUNDS) > 1 &&
                            row_number(match->other, COLUMN_ROUNDS) > 1);
  } else {
    match->outcome = was_ok ? VERDICT_BROKEN : is_ok ? VERDICT_FIXED : VERDICT_SAME;
    match->note = explain_failure(is_ok ? match->base : match->other, is_ok ? "was " : "", pool);
  }
}

/* With --by, a case that the other side lacks is still listed under that side's value. */
static const row *as_other_would_be(const comparison *both, const row *base, arena *pool) {
  if (!(both->ignored & CASE_SET) || !both->other.rows.count)
    return base;
  row *copy = arena_allocate(pool, 1, sizeof *copy);
  *copy = *base;
  FOR_EACH_COLUMN (each, both->ignored & CASE_SET)
    copy->cells[each] = both->other.rows.items[0]->cells[each];
  return copy;
}

static void add_pair(comparison *both, const row *base, const row *other, double threshold,
                     arena *pool) {
  pair *match = &both->pairs[both->count++];
  *match = (pair){base, other, other, unknown, unknown, base ? VERDICT_MISSING : VERDICT_NEW, ""};
  if (base && other)
    judge_pair(both, match, threshold, pool);
  else if (base)
    match->shown = as_other_would_be(both, base, pool);
  else if (other && !row_is_ok(other))
    match->note = explain_failure(other, "", pool);
  both->verdicts[match->outcome]++;
}

/* Of one case's rows the fastest tuning stands. Rows that repeat a tuning too are separate entries
   of the suite, so each repeat stands for itself, to be matched with the same repeat opposite. */
static row_list standing_rows(row_list rows, side *owner, arena *pool) {
  if (rows.count < 2)
    return rows;
  grouping tunings = group_rows(rows, ONLY(TUNING), pool);
  row_list standing = {arena_allocate(pool, rows.count, sizeof *standing.items), 0};
  for (size_t each = 0; each < tunings.count; each++) {
    for (size_t at = 0; at < tunings.items[each].count; at++) {
      const row *candidate = tunings.items[each].items[at];
      if (at == standing.count)
        standing.items[standing.count++] = candidate;
      else if (row_beats(candidate, standing.items[at]))
        standing.items[at] = candidate;
      if (at > 0 && !owner->repeat && row_is_ok(candidate))
        owner->repeat = candidate;
    }
  }
  return standing;
}

static void add_case(comparison *both, row_list rows, size_t from_base, double threshold,
                     arena *pool) {
  row_list base = standing_rows((row_list){rows.items, from_base}, &both->base, pool);
  row_list other =
      standing_rows((row_list){rows.items + from_base, rows.count - from_base}, &both->other, pool);
  for (size_t at = 0; at < base.count || at < other.count; at++) {
    const row *before = at < base.count ? base.items[at] : NULL;
    const row *after = at < other.count ? other.items[at] : NULL;
    /* The rows of a sweep that failed early have no tuning, and only look like repeats. */
    if (at == 0 || (before && row_is_ok(before)) || (after && row_is_ok(after)))
      add_pair(both, before, after, threshold, pool);
  }
}

void compare(comparison *both, double threshold, arena *pool) {
  row_list base = both->base.rows, other = both->other.rows;
  row_list all = rows_joined(base, other, pool);
  grouping cases = group_rows(all, CASE_SET & ~both->ignored, pool);
  size_t *from_base = arena_allocate(pool, cases.count, sizeof *from_base);
  for (size_t at = 0; at < base.count; at++)
    from_base[cases.group_of[at]]++;
  both->pairs = arena_allocate(pool, all.count, sizeof *both->pairs);
  for (size_t at = 0; at < cases.count; at++)
    add_case(both, cases.items[at], from_base[at], threshold, pool);
}
