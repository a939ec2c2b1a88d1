/* A ranking may come from another case, and timing checks no output. So a picked value counts only
   once the case itself has passed with it. */
#include "worker/picks.h"

#include "base/keys.h"
#include "chain/chain.h"
#include "execute/lifecycle.h"
#include "worker/pick_timing.h"

/* `position` is that of the plan's open knob among the knobs of the whole case. */
static void add_pick(case_picks *self, execution *run, const job *plan, size_t position,
                     pick_history *history, bool by_events) {
  knob_choices ranked = rank_candidates(run->session, plan->item, history, by_events);
  if (ranked.count && ranked.knob == plan->open_pick.choices.knob) {
    ranked.knob = position;
    self->items[self->count++] = ranked;
  }
}

static bool is_open(const job *plan, size_t knob) {
  return plan->open_pick.choices.count && plan->open_pick.choices.knob == knob;
}

/* A chain's stage is timed as a case of its own. */
case_picks picks_make(execution *run, pick_history *history, bool by_events) {
  case_picks found = {0};
  const cls_benchmark *benchmark = run->item->benchmark;
  knob_set pins = pins_of(run->item);
  job *plan = execution_plan(run, &pins);
  for (size_t at = 0; at < keys_count(benchmark->knobs); at++) {
    if (is_open(plan, at))
      add_pick(&found, run, plan, at, history, by_events);
    if (!plan->stage_count)
      continue;
    size_t stage = chain_of(benchmark)->knob_owners[at].stage;
    if (stage < plan->stage_count &&
        is_open(plan->stages[stage].plan, chain_of(benchmark)->knob_owners[at].knob))
      add_pick(&found, run, plan->stages[stage].plan, at, history, by_events);
  }
  job_free(plan);
  return found;
}

static knob_set picked_knobs(const case_picks *self, knob_set knobs) {
  for (const knob_choices *each = self->items; each < self->items + self->count; each++)
    if (self->attempt < each->count)
      set_knob(&knobs, each->knob, each->values[self->attempt]);
  return knobs;
}

knob_set picks_knobs(const case_picks *self, const bench_case *item) {
  return picked_knobs(self, pins_of(item));
}

bool picks_try_next(case_picks *self, execution *run) {
  knob_set picked = picked_knobs(self, (knob_set){0});
  if (!picked.known)
    return false;
  const job *plan = run->job;
  const failure *cause = plan->checked.mismatch.failed ? &plan->checked.mismatch : &plan->stop;
  if (cause != &plan->stop || !plan->is_skipped) {
    text pairs = {0};
    keys_add_pairs(&pairs, run->item->benchmark->knobs, picked.values, picked.known);
    /* A semicolon would start another warning. */
    fail(&self->rejected, "%s was faster, but %s: %.*s", text_string(&pairs),
         cause == &plan->stop ? "failed" : "gave wrong output", (int)strcspn(cause->message, ";"),
         cause->message);
    text_free(&pairs);
  }
  self->attempt++;
  execution_release(run);
  run->session->group_limit = 0;
  return true;
}
