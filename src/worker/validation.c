/*  Reads the outputs through the case's own memory mode, and has the benchmark verify them. */
#include "worker/validation.h"

#include "base/clock.h"
#include "base/progress.h"
#include "base/random.h"
#include "chain/data.h"
#include "custom/kernel.h"
#include "execute/buffers.h"
#include "execute/enqueue.h"
#include "execute/lifecycle.h"
#include "worker/dump.h"
#include "worker/outputs.h"
#include "worker/reference.h"
#include "worker/stages.h"

static bool open_outputs(execution *run) {
  job *plan = run->job;
  for (size_t at = 0; at < plan->buffer_count && !plan->stop.failed; at++) {
    planned_buffer *buffer = &plan->buffers[at];
    progress(STAGE_TRANSFERRING);
    if (role_is_checked(buffer->spec.role))
      buffer_set_produced(plan, buffer,
                          buffer_open(&run->buffers[at].memory,
                                      (region){.bytes = (size_t)buffer->bytes}, &plan->stop));
  }
  return !plan->stop.failed;
}

static void close_outputs(execution *run) {
  job *plan = run->job;
  for (size_t at = 0; at < plan->buffer_count; at++) {
    progress(STAGE_TRANSFERRING);
    if (plan->buffers[at].produced)
      buffer_close(&run->buffers[at].memory, &plan->stop);
    plan->buffers[at].produced = NULL;
  }
}

typedef struct {
  uint64_t hash, checksum;
} fingerprint;

static fingerprint fingerprint_outputs(const execution *run) {
  const job *plan = run->job;
  bool was_read = plan->item->settings.scope == SCOPE_END_TO_END;
  fingerprint found = {plan->public.exact, 0};
  for (size_t at = 0; at < plan->buffer_count; at++) {
    const planned_buffer *buffer = &plan->buffers[at];
    for (size_t each = 0; buffer->produced && each < buffer_part_count(buffer); each++) {
      const planned_buffer *part = buffer_part(buffer, each);
      found.hash = hash_bytes(found.hash, part->produced, (size_t)part->bytes);
    }
    if (was_read && role_is_downloaded(buffer->spec.role))
      found.checksum += checksum_open(&run->buffers[at].memory);
  }
  return found;
}

/* A change to a buffer that is not uploaded again gives later iterations other data. */
static void check_inputs_are_intact(execution *run) {
  job *plan = run->job;
  bool uploads = run->item->settings.scope == SCOPE_END_TO_END, is_intact = true;
  for (size_t at = 0; at < plan->buffer_count && is_intact && !plan->stop.failed; at++) {
    const planned_buffer *buffer = &plan->buffers[at];
    cls_role role = buffer->spec.role;
    if (buffer->spec.is_image || !(role == CLS_CONSTANT || (role == CLS_INPUT && !uploads)))
      continue;
    is_intact = buffer_is_intact(run, at);
    if (!is_intact)
      report_changed_input(plan, buffer->spec.name);
  }
}

static void verify(validation *check) {
  job *plan = check->run->job;
  if (plan->needs_reference && !check->has_verified && !reference_run(check->run))
    return;
  check->has_verified = true;
  plan->keeps_expected = check->dump_folder != NULL;
  if (plan->stage_count)
    stages_verify(check->run, plan->keeps_expected, !check->run->has_run_before);
  else
    outputs_verify(check->run);
  if (plan->checked.mismatch.failed || strcmp(plan->method, "none") == 0)
    check_inputs_are_intact(check->run);
}

/* Most kernels repeat bit for bit, and the same bytes need not be verified twice. */
static void judge_outputs(validation *check, const timing *times) {
  job *plan = check->run->job;
  fingerprint now = fingerprint_outputs(check->run);
  bool is_new =
      !check->accepted_hash || now.hash != check->accepted_hash || now.checksum != times->checksum;
  if (is_new)
    verify(check);
  check->accepted_hash = plan->stop.failed || plan->checked.mismatch.failed ? 0 : now.hash;
  check->accepted_checksum = now.checksum;
  check->checks++;
  if (now.checksum != times->checksum)
    fail(&plan->checked.mismatch, "the output changed after the iteration handed it to the host");
  /* The dump shows the last ordinary run on the case's own data, or the run that failed. */
  bool is_ordinary = !plan->public.exact && plan->item->data_set == 0;
  if (!check->dump_folder || !(plan->checked.mismatch.failed || (is_new && is_ordinary)))
    return;
  if (plan->stage_count)
    stages_dump(plan, check->dump_folder, &check->dump_error);
  else
    dump_buffers(plan, check->dump_folder, check->stage, &check->dump_error);
}

bool validate_last(validation *check, const timing *times) {
  execution *run = check->run;
  if (kernels_run_untimed(run, LAUNCH_PROOF) && buffers_check_guards(run) && open_outputs(run)) {
    progress(STAGE_HOST);
    judge_outputs(check, times);
  }
  close_outputs(run);
  return !run->job->stop.failed && !run->job->checked.mismatch.failed;
}

bool validate_checksum(validation *check, const timing *times) {
  bool is_same = times->checksum == check->accepted_checksum;
  check->checks += is_same;
  return is_same || check->outputs_vary;
}

static bool validate_run(validation *check, bool exact) {
  timing times;
  return execution_load(check->run, exact) && buffers_poison(check->run) &&
         iterate(check->run, 1, &times) && validate_last(check, &times);
}

bool validate_once(validation *check) {
  return validate_run(check, false);
}

bool can_verify_timed_output(const validation *check) {
  const job *plan = check->run->job;
  for (size_t at = 0; at < plan->launch_count; at++)
    if (plan->launches[at].kind == LAUNCH_SNAPSHOT)
      return false;
  return true;
}

/* A changed output that cannot be verified passes only if checked iterations vary too, and are
   right. */
static bool validate_variation(validation *check) {
  enum { FEWEST_RUNS = 50 };
  const double shortest_search = 1;
  uint64_t usual = check->accepted_hash;
  double deadline = clock_seconds() + shortest_search;
  size_t runs = 0;
  for (; runs < FEWEST_RUNS || clock_seconds() < deadline; runs++) {
    if (!validate_once(check))
      return false;
    if (check->accepted_hash != usual)
      return true;
  }
  return fail(&check->run->job->checked.mismatch,
              "a timed iteration's output differed from that of %zu verified ones, which all agree",
              runs);
}

bool validate_if_changed(validation *check, const timing *times) {
  if (check->run->item->settings.scope != SCOPE_END_TO_END || validate_checksum(check, times))
    return true;
  check->outputs_vary = true;
  return can_verify_timed_output(check) ? validate_last(check, times) : validate_variation(check);
}

/* In a chain, no stage but the first would get the inputs that an exact run needs. So each makes
   that run alone, with the same knobs. */
static bool validate_stages_exactly(validation *check) {
  job *whole = check->run->job;
  bool fine = true;
  for (size_t at = 0; fine && at < whole->stage_count; at++) {
    planned_stage *stage = &whole->stages[at];
    if (!stage->plan->has_exact_run)
      continue;
    execution run = {check->run->session, .item = &stage->item, .has_run_before = true};
    validation alone = {&run, check->dump_folder, .stage = stage->name};
    if (!execution_prepare(&run, &stage->plan->used) || !validate_run(&alone, true)) {
      stage->plan->stop = run.job->stop;
      stage->plan->is_skipped = run.job->is_skipped;
      stage->plan->checked = run.job->checked;
      check->dump_error = alone.dump_error;
      fine = stage_passes_checks_on(stage);
    }
    execution_release(&run);
  }
  return fine;
}

bool validate_first(validation *check) {
  const job *plan = check->run->job;
  if (check->accepted_hash) {
    bool is_right = validate_run(check, false);
    if (!is_right || !check->has_verified || !job_has_exact_run(plan))
      return is_right;
  } else if (benchmark_is_custom(plan->item->benchmark) && !check_for_stray_writes(check->run)) {
    return false;
  }
  bool fine = (!plan->has_exact_run || validate_run(check, true)) &&
              validate_stages_exactly(check) && validate_run(check, false);
  if (!fine && plan->needs_reference && !plan->stop.failed)
    reference_explain(check->run);
  return fine;
}

bool validate_more(validation *check, size_t wanted, double seconds) {
  for (double deadline = clock_seconds() + seconds;
       check->checks < wanted && clock_seconds() < deadline;)
    if (!validate_once(check))
      return false;
  return true;
}
