/* The fastest of many single timings is mostly the luckiest, so finalists are timed afresh: in
   turns with the default, and each round in a new process. */
#include "tune/confirmation.h"

#include "analysis/compare/verdict.h"
#include "base/interruption.h"

#include <math.h>

enum { ROUNDS = 6 };
static const double least_gain = 0.02;

/* NaN unless the case was verified. */
static double time_once(supervisor *workers, const bench_case *item, const knob_set *knobs) {
  bench_case trial = trial_case(item, knobs);
  outcome result;
  if (!supervisor_run(workers, &trial, 0, &result))
    return NAN;
  double cost = result.found.status == STATUS_OK ? cost_of(&trial, &result) : NAN;
  outcome_free(&result);
  return cost;
}

winner confirm_winner(supervisor *workers, const bench_case *item, const search_result *found) {
  winner best = {pinnable_knobs(item, &found->first), false, {1, 1, 1}};
  double gains[MOST_FINALISTS][ROUNDS] = {{0}}; /* in logarithms */
  for (size_t round = 0; round < ROUNDS && found->finalist_count && !interruption(); round++) {
    supervisor_rest(workers);
    /* Each contestant goes first in turn, as the first in a process may find the clocks low. */
    double costs[MOST_FINALISTS + 1] = {0};
    for (size_t turn = 0; turn <= found->finalist_count; turn++) {
      size_t at = (turn + round) % (found->finalist_count + 1);
      costs[at] = time_once(workers, item, at ? &found->finalists[at - 1] : &best.knobs);
    }
    for (size_t at = 0; at < found->finalist_count; at++)
      gains[at][round] = log(costs[0] / costs[at + 1]);
  }
  for (size_t at = 0; at < found->finalist_count && !interruption(); at++) {
    interval gain = mean_interval(gains[at], ROUNDS);
    interval speedup = {exp(gain.middle), exp(gain.low), exp(gain.high)};
    if (speedup.middle > best.speedup.middle && judge_speedup(speedup, least_gain) == TREND_FASTER)
      best = (winner){found->finalists[at], true, speedup};
  }
  return best;
}
