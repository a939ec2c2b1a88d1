/* The driver may be faulty, so expected values come from the benchmark's `verify`. The case is run
   only to learn its final plan, which data shows its fault, and outputs that pass by a norm. */
#include "worker/export_case.h"

#include "base/progress.h"
#include "base/system_files.h"
#include "custom/kernel.h"
#include "execute/buffers.h"
#include "execute/enqueue.h"
#include "execute/iteration.h"
#include "execute/kernels.h"
#include "execute/lifecycle.h"
#include "plugin/job_data.h"
#include "plugin/plan.h"
#include "repro/repro.h"
#include "worker/reference.h"

#include <stdio.h>

typedef struct {
  execution run;
  repro_folder folder;
  bool has_output;     /* each checked buffer's `produced` is a copy of what the device wrote */
  bool has_overrun;    /* a kernel wrote into the guard bytes, which the exported program has too */
  failure stray_write; /* what the red zones around a user's buffers showed */
} exporter;

static bool copy_output(execution *run, size_t index) {
  job *plan = run->job;
  size_t bytes = (size_t)plan->buffers[index].bytes;
  progress(STAGE_TRANSFERRING);
  device_buffer *memory = &run->buffers[index].memory;
  const void *view = buffer_open(memory, (region){.bytes = bytes}, &plan->stop);
  if (view)
    buffer_set_produced(plan, &plan->buffers[index],
                        memcpy(arena_allocate(&plan->pool, bytes, 1), view, bytes));
  return view && buffer_close(memory, &plan->stop);
}

static bool run_once(exporter *self, bool exact) {
  execution *run = &self->run;
  job *plan = run->job;
  timing times;
  if (!execution_load(run, exact) || !buffers_poison(run) || !iterate(run, 1, &times) ||
      !kernels_run_untimed(run, LAUNCH_PROOF) || !buffers_check_guards(run))
    return false;
  self->has_overrun = plan->checked.mismatch.failed;
  for (size_t at = 0; at < plan->buffer_count; at++)
    if (role_is_checked(plan->buffers[at].spec.role) && !copy_output(run, at))
      return false;
  return true;
}

static bool output_passes(job *plan) {
  progress(STAGE_HOST);
  job_verify(plan, system_free_memory());
  return !plan->checked.mismatch.failed;
}

/* A fault that shows in the exact run may hide within the bounds of the ordinary one, so the job
   then keeps the exact run's data. */
static bool run_on_device(exporter *self) {
  execution *run = &self->run;
  knob_set knobs = pins_of(run->item);
  if (!execution_prepare(run, &knobs) || !repro_is_possible(run->job))
    return false;
  job *plan = run->job;
  if (benchmark_is_custom(run->item->benchmark) && !check_for_stray_writes(run)) {
    self->stray_write = plan->checked.mismatch;
    plan->checked.mismatch.failed = false;
  }
  if (plan->has_exact_run && !(run_once(self, true) && output_passes(plan)))
    return !plan->stop.failed;
  return run_once(self, false);
}

/* After an error, the plan is made again for the limits that the device had shown by then. */
static void plan_on_host(execution *run) {
  cls_device facts = run->job ? run->job->device : run->session->device->facts;
  facts.max_group_size = cls_min(facts.max_group_size, facts.max_group_extents[0]);
  knob_set knobs = pins_of(run->item);
  execution_release(run);
  progress(STAGE_HOST);
  job *plan = run->job =
      job_plan(run->item, &facts, &knobs, (job_services){run, kernels_try_build, NULL});
  for (size_t at = 0; at < plan->buffer_count && !plan->stop.failed; at++) {
    planned_buffer *buffer = &plan->buffers[at];
    if (buffer_is_generated(buffer))
      job_generate(plan, buffer, arena_allocate(&plan->pool, (size_t)buffer->bytes, 1));
  }
}

/* Another device rounds in another way, so the bounds always allow for sums that cancel. */
static bool run_reference(execution *run) {
  return reference_run(run) &&
         (!run->job->can_perturb_inputs || reference_measure_sensitivity(run));
}

/* Fails the job unless the exported program would judge this device's output as `verify` does.
   Returns whether the program would accept it. */
static bool complete_expectations(exporter *self, expectation *expected) {
  job *plan = self->run.job;
  bool passes = self->has_output && output_passes(plan), is_accepted = !self->has_overrun;
  const char *advice = "";
  for (size_t at = 0; at < plan->buffer_count && !plan->stop.failed; at++) {
    const planned_buffer *buffer = &plan->buffers[at];
    if (expectation_needs_device(&expected[at], buffer)) {
      (passes ? expectation_take_from_device : expectation_require_finite)(&expected[at], plan,
                                                                           buffer);
      advice = ". It is verified by norms or projections; export it where it passes";
    }
    for (size_t each = 0; buffer->produced && each < buffer_part_count(buffer); each++)
      is_accepted &=
          expectation_is_met(expectation_part(&expected[at], each), buffer_part(buffer, each));
  }
  if (passes && !is_accepted)
    fail(&plan->stop, "the values that its benchmark expects depend on the output itself");
  if (self->has_output && is_accepted && (!passes || self->stray_write.failed))
    fail(&plan->stop, "the exported program would not see this fault: %s%s",
         (passes ? &self->stray_write : &plan->checked.mismatch)->message, advice);
  return is_accepted;
}

/* Returns whether the program checks the output against a true reference, or finds it wrong. */
static bool write_program(exporter *self) {
  execution *run = &self->run;
  job *plan = run->job;
  /* What stopped the case may stop its reference too, and even end this process. */
  if (plan->is_unchecked || (plan->needs_reference && !self->has_output))
    repro_write(self->folder, run, NULL,
                plan->is_unchecked ? "the case has no reference" : "its reference did not run");
  if (plan->is_unchecked || plan->stop.failed)
    return false;
  if (plan->needs_reference && !run_reference(run)) {
    plan->stop.failed = self->has_output;
    return false;
  }
  progress(STAGE_HOST);
  expectation *expected = expectations_record(plan, self->has_output, system_free_memory());
  bool is_accepted = !plan->stop.failed && complete_expectations(self, expected);
  progress(STAGE_HOST);
  if (!plan->stop.failed)
    repro_write(self->folder, run, expected, NULL);
  return !is_accepted || strcmp(plan->method, "none") != 0;
}

static void export_on(session *open, const case_turn *turn, outcome *result) {
  exporter self = {{open, .item = &turn->item}, .folder = {turn->dump_folder, &result->dump_error}};
  if (turn->checks_wanted)
    do
      self.has_output = run_on_device(&self);
    while (!self.has_output && execution_lower_group_limit(&self.run));
  if (!self.has_output)
    plan_on_host(&self.run);
  job *plan = self.run.job;
  bool is_checked = !plan->stop.failed && repro_is_possible(plan) && write_program(&self);
  snprintf(result->verified.method, sizeof result->verified.method, is_checked ? "full" : "none");
  result->knobs = plan->used;
  if (plan->stop.failed)
    outcome_stop(result, STATUS_ERROR, "%s", plan->stop.message);
  else
    outcome_stop(result, STATUS_SKIPPED, "an export is not timed");
  execution_release(&self.run);
}

outcome export_case(const device *target, const case_turn *turn) {
  outcome result = outcome_new(&turn->item);
  session open;
  failure error = {0};
  progress(STAGE_OPENING);
  const char *obstacle = memory_mode_missing(turn->item.memory, target);
  if (session_open(&open, target, &error) && !obstacle) {
    progress_device_is_open();
    export_on(&open, turn, &result);
  } else {
    outcome_stop(&result, STATUS_ERROR, "%s", obstacle ? obstacle : error.message);
  }
  progress(STAGE_RELEASING);
  session_close(&open);
  return result;
}
