/* Checks each comparison's rows, its overall mean, and how many of its rows are unclear. */
#include "analysis/diff/gate.h"

#include <math.h>

static bool any_matched(const comparison_list *list) {
  for (size_t at = 0; at < list->count; at++)
    if (list->items[at].matched)
      return true;
  return false;
}

static bool has_regressed_row(const comparison *both) {
  for (verdict each = 0; each < VERDICT_COUNT; each++)
    if (both->verdicts[each] && verdict_is_regression(each))
      return true;
  return false;
}

static void check_mean(gate_findings *found, const comparison *both, arena *pool) {
  mean_speedup overall = overall_mean(both, pool);
  interval mean = slower_mean(&overall, both->threshold);
  if (!isnan(mean.middle))
    found->items[found->count++] = (gate_finding){
        GATE_FAILED, "the overall mean is not slower", "slower",
        arena_format(pool, "the overall mean is %.1f%% slower", 100 * (1 / mean.middle - 1))};
}

/* Rows that were skipped on both sides do not count, or they would hide a noisy machine. */
static void check_clarity(gate_findings *found, const comparison *both, arena *pool) {
  size_t unclear = both->verdicts[VERDICT_UNCLEAR], ran = both->count - both->skipped;
  if (2 * unclear > ran)
    found->items[found->count++] = (gate_finding){
        GATE_UNCLEAR, "most rows have a clear verdict", "unclear",
        arena_format(pool, "%zu of %zu rows are unclear, so a regression could be hidden", unclear,
                     ran)};
}

static void keep_worst(gate *result, gate_outcome outcome, const char *reason) {
  if (outcome > result->outcome) {
    result->outcome = outcome;
    result->reason = reason;
  }
}

gate gate_judge(const comparison_list *list, arena *pool) {
  gate result = {.findings = arena_allocate(pool, list->count, sizeof *result.findings)};
  if (!any_matched(list))
    keep_worst(&result, GATE_FAILED, "no row matched");
  if (result.reason && list->count)
    result.findings[0] =
        (gate_findings){{{GATE_FAILED, "rows match", "unmatched", result.reason}}, 1};
  for (size_t at = 0; at < list->count; at++) {
    gate_findings *found = &result.findings[at];
    if (has_regressed_row(&list->items[at]))
      keep_worst(&result, GATE_FAILED, "a row is slower, broken or missing");
    check_mean(found, &list->items[at], pool);
    check_clarity(found, &list->items[at], pool);
    for (size_t each = 0; each < found->count; each++)
      keep_worst(&result, found->items[each].outcome, found->items[each].message);
  }
  return result;
}
