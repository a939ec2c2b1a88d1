/* The fastest of many single timings is mostly the luckiest. So the candidates and the default are
   measured again as a group, just as a run measures its cases. */
#include "tune/confirmation.h"

#include "run/rounds.h"

enum { ROUNDS = 8 };

/* A gain of 2% counts here, not the usual 5%, since pinning a knob in vain costs little. */
static const double least_gain = 0.02;

static void describe_failed_member(failure *error, const member *failed) {
  describe_failed_trial(error, &failed->item, &failed->rounds[failed->round_count - 1]);
}

static void choose(const group *timed, const search_result *found, winner *best) {
  const member *usual = timed->members;
  if (!member_is_measured(usual)) {
    failure cause = {0};
    describe_failed_member(&cause, usual);
    fail(&best->error, "the default failed when it was timed again (%s)", cause.message);
    return;
  }
  arena pool = {0};
  measurement base = member_measurement(usual, SERIES_VALUE, &pool);
  for (size_t at = 1; at < timed->count; at++) {
    if (!member_is_measured(&timed->members[at])) {
      describe_failed_member(&best->dropped, &timed->members[at]);
      continue;
    }
    measurement other = member_measurement(&timed->members[at], SERIES_VALUE, &pool);
    interval speedup = speedup_between(&base, &other);
    if (speedup.middle > best->speedup.middle && judge_speedup(speedup, least_gain) == TREND_FASTER)
      *best =
          (winner){found->candidates[at - 1], true, .speedup = speedup, .dropped = best->dropped};
  }
  arena_free(&pool);
}

winner confirm_winner(supervisor *workers, const bench_case *item, const search_result *found) {
  winner best = {pinnable_knobs(item, &found->first), false, .speedup = {1, 1, 1}};
  if (!found->candidate_count)
    return best;
  group timed = {0};
  char batch[BATCH_NAME_BYTES];
  name_new_batch(batch);
  for (size_t at = 0; at <= found->candidate_count; at++) {
    bench_case trial = trial_case(item, at ? &found->candidates[at - 1] : &best.knobs);
    trial.settings.rounds = ROUNDS;
    trial.baseline_knobs = at ? best.knobs : (knob_set){0};
    member *added = group_add(&timed, &trial, batch);
    added->workers = workers;
    added->device = workers->device;
  }
  bool is_whole = true;
  while (is_whole && !group_is_done(&timed)) {
    group_stop_workers(&timed);
    is_whole = group_run_round(&timed, (turn_observer){0});
  }
  if (is_whole)
    choose(&timed, found, &best);
  else
    fail(&best.error, "the confirmation ended early");
  group_free(&timed);
  return best;
}
