/* Has the benchmark verify its outputs, with the further checks that a user's kernel needs. */
#include "worker/outputs.h"

#include "base/arena_format.h"
#include "base/progress.h"
#include "base/system_files.h"
#include "chain/chain.h"
#include "custom/advice.h"
#include "custom/kernel.h"
#include "plugin/job_data.h"
#include "worker/reference.h"

/* Measuring which elements cancel takes several runs of the reference, so it is done only where the
   answer decides the result. */
static void compare_outputs(execution *run, bool may_measure) {
  job *plan = run->job;
  output_check before = plan->checked;
  job_verify(plan, system_free_memory());
  if (!may_measure || !plan->checked.mismatch.failed || before.mismatch.failed)
    return;
  plan->checked = before;
  plan->assumes_cancellation = true;
  job_verify(plan, system_free_memory());
  plan->assumes_cancellation = false;
  if (!plan->checked.mismatch.failed && !reference_measure_sensitivity(run))
    return;
  plan->checked = before;
  progress(STAGE_HOST);
  job_verify(plan, system_free_memory());
}

/* A normalized channel has no NaN, and its poison may be within the bound of the right value. */
static bool poison_could_pass(const job *plan) {
  bool could = false;
  for (size_t at = 0; at < plan->buffer_count; at++)
    could |= plan->buffers[at].image.is_normalized && plan->buffers[at].spec.role == CLS_OUTPUT;
  return could && benchmark_is_custom(plan->item->benchmark) && !plan->stop.failed;
}

void outputs_verify(execution *run) {
  job *plan = run->job;
  progress(STAGE_HOST);
  if (plan->is_unchecked)
    check_outputs_are_written(run);
  else
    compare_outputs(run, plan->can_perturb_inputs);
  if (plan->needs_reference && plan->checked.mismatch.failed && !plan->checked.user.given)
    advise_on_mismatch(plan);
  if (!plan->is_unchecked && !plan->checked.mismatch.failed && poison_could_pass(plan))
    check_outputs_are_written(run);
}

void report_likely_cause(job *plan, const char *cause) {
  failure effect = plan->checked.mismatch;
  plan->checked.mismatch.failed = false;
  fail(&plan->checked.mismatch, "%s%s%s", cause, effect.failed ? "; " : "",
       effect.failed ? effect.message : "");
}

void report_changed_input(job *plan, const char *name) {
  report_likely_cause(
      plan,
      arena_format(&plan->pool,
                   runs_users_kernel(plan->item->benchmark)
                       ? "the kernel changed its input %s; give it role: in-out, to have it "
                         "restored"
                       : "the input %s changed on the device, which only an in-out buffer may",
                   name));
}
