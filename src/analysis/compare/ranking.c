/* Holds each case against the best one. */
#include "analysis/compare/ranking.h"

#include <math.h>

ranking rank_measurements(const measurement *items, size_t count, bool *is_winner) {
  ranking found = {0};
  for (size_t at = 1; at < count; at++)
    if (speedup_between(&items[found.best], &items[at]).middle > 1)
      found.best = at;
  for (size_t at = 0; at < count; at++) {
    interval lead = speedup_between(&items[at], &items[found.best]);
    trend verdict = judge_speedup(lead, DEFAULT_THRESHOLD);
    bool ties = at != found.best && verdict != TREND_FASTER;
    if (is_winner)
      is_winner[at] = ties || at == found.best;
    if (ties) {
      found.tie_count++;
      found.tie_bound = fmax(found.tie_bound, fmax(lead.high, 1 / lead.low) - 1);
      found.is_open |= verdict != TREND_SAME;
    }
  }
  return found;
}
