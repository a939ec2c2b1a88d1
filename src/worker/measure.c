/* Plans, verifies and samples a case, and says how it ended. */
#include "worker/measure.h"

#include "base/keys.h"
#include "base/progress.h"
#include "execute/lifecycle.h"
#include "worker/calibrate.h"
#include "worker/sampling.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void measurer_open(measurer *self, const char *library, size_t index, const device *expected) {
  *self = (measurer){0};
  progress(STAGE_OPENING);
  if (!devices_list(library, &self->devices, &self->cause))
    return;
  const device *found = index < self->devices.count ? &self->devices.items[index] : NULL;
  if (!found || strcmp(found->name, expected->name) != 0 ||
      strcmp(found->driver, expected->driver) != 0) {
    fail(&self->cause, "the device is no longer listed");
  } else if (session_open(&self->session, found, &self->cause)) {
    self->clocks = check_clocks(&self->session);
    self->device_sensors = sensors_open(found);
  }
}

static void note_knobs(const job *plan, outcome *result) {
  knob_set *knobs = &result->found.knobs;
  const cls_key *keys = plan->item->benchmark->knobs;
  for (size_t at = 0; at < keys_count(keys); at++) {
    if (plan->used.known >> at & 1)
      knobs->values[at] = plan->used.values[at];
    else if ((knobs->known >> at & 1) && !plan->stop.failed)
      outcome_warn(result, "the knob %s has no effect here", keys[at].name);
  }
  result->found.calibrated_knobs = plan->calibrated_knobs;
  result->found.idle_knobs = knobs->known & ~plan->used.known;
  knobs->known |= plan->used.known;
}

static void conclude(execution *run, outcome *result) {
  const job *plan = run->job;
  findings *found = &result->found;
  note_knobs(plan, result);
  /* A skip counts as no failure, so it must not hide a mismatch that came before it. */
  if (plan->stop.failed && !(plan->is_skipped && plan->checked.mismatch.failed)) {
    outcome_stop(result, plan->is_skipped ? STATUS_SKIPPED : STATUS_ERROR, "%s",
                 plan->stop.message);
    text_add(&result->log, text_string(&run->build_log));
    return;
  }
  found->build_seconds = run->build_seconds;
  snprintf(found->check, sizeof found->check, "%s%s", plan->method,
           plan->has_exact_run ? "+exact" : "");
  if (plan->checked.has_compared) {
    found->error = plan->checked.error;
    found->tolerance = plan->checked.tolerance;
  }
  if (plan->checked.mismatch.failed)
    outcome_stop(result, STATUS_MISMATCH, "%s", plan->checked.mismatch.message);
}

outcome measure_case(measurer *self, const bench_case *item, const char *dump_folder) {
  outcome result = outcome_new(item);
  if (self->cause.failed) {
    outcome_stop(&result, STATUS_ERROR, "%s", self->cause.message);
    result.found.device_failed = true;
    return result;
  }
  bool by_events = item->settings.clock != TIMER_HOST && self->clocks == EVENTS_TRUSTED;
  sensors_cool_down(self->device_sensors, &item->settings, &result);
  execution run = {.session = &self->session, .item = item};
  validation check = {.run = &run, .dump_folder = dump_folder};
  if (prepare_calibrated_case(&run, by_events) && validate_first(&check) &&
      take_samples(&check, by_events, self->device_sensors, &result) && !by_events &&
      item->settings.clock != TIMER_HOST)
    outcome_warn(&result, "event stamps disagree with the host's clock, so that was used");
  conclude(&run, &result);
  result.found.dump_error = check.dump_error;
  result.found.device_failed =
      self->clocks == DEVICE_FAILING && result.found.status == STATUS_ERROR;
  execution_release(&run);
  return result;
}

void measurer_close(measurer *self) {
  progress(STAGE_RELEASING);
  sensors_close(self->device_sensors);
  session_close(&self->session);
  free(self->devices.items);
}
