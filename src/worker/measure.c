/* Plans, verifies and samples a case, and says how it ended. */
#include "worker/measure.h"

#include "base/keys.h"
#include "base/progress.h"
#include "execute/capacity.h"
#include "execute/lifecycle.h"
#include "worker/calibrate.h"
#include "worker/explain.h"
#include "worker/frames.h"
#include "worker/host_probe.h"
#include "worker/picks.h"
#include "worker/sampling.h"
#include "worker/stages.h"
#include "worker/thread_placement.h"

#include <math.h>
#include <stdio.h>

static bool open_device(measurer *self, const device *target, bool shares_binaries) {
  bool is_new = !self->session.device;
  if (is_new) {
    progress(STAGE_OPENING);
    session_open(&self->session, target, &self->error);
  }
  self->session.shares_binaries = shares_binaries;
  if (is_new && !self->error.failed) {
    self->clocks = check_clocks(&self->session);
    self->device_sensors = sensors_open(target);
    progress_device_is_open();
  }
  return !self->error.failed;
}

static void note_knobs(const job *plan, outcome *result) {
  knob_set *knobs = &result->knobs;
  const cls_key *keys = plan->item->benchmark->knobs;
  for (size_t at = 0; at < keys_count(keys); at++) {
    if (plan->used.known >> at & 1)
      knobs->values[at] = plan->used.values[at];
    else if ((knobs->known >> at & 1) && !plan->stop.failed)
      outcome_warn(result, "the knob %s has no effect here", keys[at].name);
  }
  result->calibrated_knobs = plan->calibrated_knobs;
  result->unused_knobs = knobs->known & ~plan->used.known;
  knobs->known |= plan->used.known;
}

/* What this turn verified, or else what it took over from an earlier one. */
static verification verification_of(const slot_set *slots, const verification *known) {
  const job *plan = slots->items->run.job;
  verification found = known->hashes[0] ? *known : (verification){.error = NAN, .tolerance = NAN};
  if (!known->hashes[0])
    snprintf(found.method, sizeof found.method, "%s%s", plan->method,
             job_has_exact_run(plan) && strcmp(plan->method, "none") != 0 ? "+exact" : "");
  if (plan->checked.has_compared) {
    found.error = plan->checked.error;
    found.tolerance = plan->checked.tolerance;
  }
  slots_note_hashes(slots, &found);
  return found;
}

static void conclude(const slot_set *slots, const case_turn *turn, outcome *result) {
  const validation *check = &slots->items->check;
  const execution *run = check->run;
  const job *plan = run->job;
  result->dump_error = check->dump_error;
  note_knobs(plan, result);
  /* A skip counts as no failure, so it must not hide a mismatch that came before it. */
  if (plan->stop.failed && !(plan->is_skipped && plan->checked.mismatch.failed)) {
    outcome_stop(result, plan->is_skipped ? STATUS_SKIPPED : STATUS_ERROR, "%s",
                 plan->stop.message);
    text_add(&result->log, text_string(&run->build_log));
    return;
  }
  result->build_seconds = run->build_seconds;
  result->verified = verification_of(slots, &turn->known);
  result->checks = check->checks;
  if (plan->checked.mismatch.failed)
    outcome_stop(result, STATUS_MISMATCH, "%s", plan->checked.mismatch.message);
}

static bool prepare_and_verify(validation *check, const case_turn *turn, bool by_events,
                               outcome *result) {
  execution *run = check->run;
  result->picks = turn->picks;
  case_picks picks = picks_make(run, &result->picks, by_events);
  while (!prepare_calibrated_case(run, picks_knobs(&picks, run->item), by_events) ||
         !validate_first(check)) {
    if (!execution_lower_group_limit(run) && !picks_try_next(&picks, run))
      return false;
    check->accepted_hash = turn->known.hashes[0];
    check->has_verified = false; /* the new plan has no expected values yet */
  }
  if (picks.rejected.failed)
    outcome_warn(result, "%s", picks.rejected.message);
  return true;
}

static void verify_and_sample(measurer *self, validation *check, const case_turn *turn,
                              outcome *result) {
  const case_settings *settings = &turn->item.settings;
  bool by_events = settings->clock != TIMER_HOST && self->clocks == EVENTS_TRUSTED;
  if (!prepare_and_verify(check, turn, by_events, result))
    return;
  if (!slots_add_further(&self->slots, &turn->known))
    return;
  /* Some runtimes start their threads only at the first real launch. */
  if (self->session.device->facts.is_cpu)
    place_driver_threads();
  sensors_cool_down(self->device_sensors, settings, result);
  if (case_runs_frames(&turn->item)
          ? !take_frames(&self->slots, turn->share, by_events, self->device_sensors, result)
          : !take_samples(check, turn->share, by_events, self->device_sensors, result))
    return;
  if (!stages_time_if_needed(check->run, result))
    return;
  progress(STAGE_HOST);
  if (turn->has_several_rounds)
    result->host_probe_seconds = time_host_probe();
  if (validate_more(check, turn->checks_wanted, settings->max_time) && !by_events &&
      settings->clock != TIMER_HOST)
    outcome_warn(result, "event stamps disagree with the host's clock, so that was used");
}

outcome measure_case(measurer *self, const device *target, const case_turn *turn) {
  outcome result = outcome_new(&turn->item);
  const char *obstacle = case_unsupported(&turn->item, target);
  if (obstacle) {
    outcome_stop(&result, STATUS_SKIPPED, "%s", obstacle);
    return result;
  }
  if (!open_device(self, target, turn->has_several_rounds)) {
    outcome_stop(&result, STATUS_ERROR, "%s", self->error.message);
    result.device_failed = true;
    return result;
  }
  if (self->last_problem != turn->problem)
    slots_release(&self->slots);
  self->last_problem = turn->problem;
  validation *check = slots_begin(&self->slots, &self->session, &turn->item, &turn->known);
  check->dump_folder = turn->dump_folder[0] ? turn->dump_folder : NULL;
  verify_and_sample(self, check, turn, &result);
  conclude(&self->slots, turn, &result);
  result.device_failed = self->clocks == DEVICE_FAILING && result.status == STATUS_ERROR;
  if (turn->explains)
    explain_case(check->run, &result);
  slots_end(&self->slots);
  return result;
}

void measurer_close(measurer *self) {
  progress(STAGE_RELEASING);
  slots_release(&self->slots);
  sensors_close(self->device_sensors);
  session_close(&self->session);
}
