/* Each of these runs gets plain buffers and freshly made inputs of its own, so that neither the
   kernel nor the memory mode under test can affect it. */
#include "worker/reference.h"

#include "base/arena_format.h"
#include "base/progress.h"
#include "custom/kernel.h"
#include "execute/buffers.h"
#include "execute/iteration.h"
#include "execute/lifecycle.h"
#include "execute/red_zones.h"
#include "verify/generate.h"
#include "worker/sensitivity.h"

#include <inttypes.h>

typedef void (*output_visitor)(job *plan, planned_buffer *buffer, const void *written);

typedef struct {
  unsigned poison_step; /* how many patterns its poison is ahead of the case's latest */
  unsigned trial;       /* of perturbed inputs, from 1; or 0 for the true inputs */
  output_visitor visit;
  bool is_own_run;  /* of the timed launches, on their own device, in place of the reference's */
  bool keeps_knobs; /* even where the tuner has a baseline */
} reference_request;

static void visit_parts(job *plan, planned_buffer *buffer, const void *view, output_visitor visit) {
  for (size_t at = 0; at < buffer_part_count(buffer); at++) {
    arena pool = {0};
    planned_buffer *part = buffer_part(buffer, at);
    visit(plan, part, part_values(part, view, &pool, &(void *){NULL}));
    arena_free(&pool);
  }
}

static void visit_outputs(execution *reference, job *plan, output_visitor visit) {
  failure *error = &reference->job->stop;
  for (size_t at = 0; at < plan->buffer_count && !error->failed; at++) {
    planned_buffer *buffer = &plan->buffers[at];
    device_buffer *memory = &reference->buffers[at].memory;
    /* With the baseline's knobs, an output such as one sum for each group has another length. */
    if (!role_is_checked(buffer->spec.role) || reference->job->buffers[at].bytes != buffer->bytes)
      continue;
    progress(STAGE_TRANSFERRING);
    const void *view = buffer_open(memory, (region){.bytes = (size_t)buffer->bytes}, error);
    if (view) {
      visit_parts(plan, buffer, view, visit);
      buffer_close(memory, error);
    }
  }
}

static bench_case plain_case(const execution *run, bool is_reference) {
  bench_case item = *run->item;
  item.is_reference = is_reference;
  item.memory = MODE_COPY;
  item.settings.scope = SCOPE_END_TO_END;
  return item;
}

static bool run_aside(execution *aside, const knob_set *knobs, unsigned trial) {
  timing times;
  if (!execution_prepare(aside, knobs) || !red_zones_add(aside) || !execution_load(aside, false))
    return false;
  if (trial)
    inputs_perturb(aside, trial);
  return buffers_load(aside) && buffers_poison(aside) && iterate(aside, 1, &times) &&
         red_zones_check(aside) && buffers_check_guards(aside);
}

/* Errors are ignored: either a second set of buffers does not fit, or the case's own run will
   report the same error. */
bool check_for_stray_writes(execution *run) {
  bench_case item = plain_case(run, false);
  execution aside = {run->session, .item = &item};
  if (run_aside(&aside, &run->job->given, 0))
    run->job->checked.mismatch = aside.job->checked.mismatch;
  execution_release(&aside);
  return !run->job->checked.mismatch.failed;
}

/* A reference that repeats the timed launches would repeat the fault of a wrong knob too. */
static bool uses_baseline(const bench_case *item) {
  const custom_kernel *kernel = custom_of(item->benchmark);
  return item->baseline_knobs.known &&
         (!kernel->reference.launch_count || kernel->repeats_launches);
}

/* NULL, with the job failed, if the reference's device is not there. */
static session *reference_session(execution *run) {
  const char *wanted = custom_of(run->item->benchmark)->reference_device;
  if (!wanted)
    return run->session;
  failure cause = {0};
  progress(STAGE_OPENING);
  session *other = session_on_other_device(run->session, wanted, &cause);
  if (!other)
    fail(&run->job->stop, "there is no reference: %s", cause.message);
  else if (strcmp(run->job->method, "full") == 0)
    run->job->method = arena_format(&run->job->pool, "device:%.50s", other->device->name);
  return other;
}

/* A kernel with no reference runs its own launches here. */
static bool run_once(execution *run, reference_request request) {
  bench_case item = plain_case(run, !request.is_own_run);
  bool has_baseline = uses_baseline(&item) && !request.is_own_run && !request.keeps_knobs;
  const knob_set *knobs = has_baseline ? &item.baseline_knobs : &run->job->given;
  if (has_baseline)
    pin_knobs(&item, knobs);
  session *open = request.is_own_run ? run->session : reference_session(run);
  if (!open)
    return false;
  execution reference = {open, &item, .poisonings = run->poisonings + request.poison_step - 1};
  if (run_aside(&reference, knobs, request.trial))
    visit_outputs(&reference, run->job, request.visit);
  const job *other = reference.job;
  const failure *cause = other->stop.failed ? &other->stop : &other->checked.mismatch;
  const char *which = request.is_own_run ? "a second, checking run" : "the reference";
  if (other->is_skipped)
    job_skip(run->job, "in %s: %s", which, cause->message);
  else if (cause->failed)
    fail(&run->job->stop, "in %s: %s", which, cause->message);
  text_add(&run->build_log, text_string(&reference.build_log));
  execution_release(&reference);
  return !run->job->stop.failed;
}

#define OUTPUT_ADVICE                                                                              \
  "An output starts as garbage; for one that is added to, or written in part, give role: in-out "  \
  "and fill: 0"

/* An integer can equal the poison by chance, but not also the next pattern, in a second run. */
static bool is_unwritten(const planned_buffer *buffer, const void *second_run, size_t at) {
  cls_type type = buffer->spec.type;
  if (cls_is_float(type))
    return is_poisoned_nan(type, buffer->produced, at);
  return holds_poison(type, buffer->produced, at, buffer->poison_pattern) &&
         (!second_run || holds_poison(type, second_run, at, buffer->poison_pattern + 1));
}

static uint64_t count_unwritten(const planned_buffer *buffer, const void *second_run,
                                size_t *first) {
  uint64_t count = 0;
  for (size_t at = 0; buffer->produced && at < buffer->count; at++)
    if (is_unwritten(buffer, second_run, at) && count++ == 0)
      *first = at;
  return count;
}

static void report_unwritten(job *plan, planned_buffer *buffer, const void *second_run) {
  size_t first = 0;
  bool is_poisoned = buffer->spec.role == CLS_OUTPUT || cls_is_float(buffer->spec.type);
  uint64_t count = is_poisoned ? count_unwritten(buffer, second_run, &first) : 0;
  if (!count)
    return;
  text name = {0};
  add_element_name(&name, buffer_as_output(buffer, 0), first);
  fail(&plan->checked.mismatch,
       "%s was not written, or was computed from memory that nothing had written; wrong in %s: "
       "%" PRIu64 " of %" PRIu64 " elements. " OUTPUT_ADVICE,
       text_string(&name), buffer->spec.name, count, buffer->count);
  text_free(&name);
}

void check_outputs_are_written(execution *run) {
  job *plan = run->job;
  bool needs_second_run = false;
  for (planned_buffer *each = plan->buffers; each < plan->buffers + plan->buffer_count; each++) {
    for (size_t at = 0; at < buffer_part_count(each); at++) {
      planned_buffer *part = buffer_part(each, at);
      if (cls_is_float(part->spec.type))
        report_unwritten(plan, part, NULL);
      else if (part->spec.role == CLS_OUTPUT)
        needs_second_run |= count_unwritten(part, NULL, &(size_t){0}) > 0;
    }
  }
  if (needs_second_run && !plan->checked.mismatch.failed)
    run_once(run, (reference_request){1, .visit = report_unwritten, .is_own_run = true});
}

static void refuse_reference(job *plan, const planned_buffer *buffer, size_t index) {
  text name = {0};
  add_element_name(&name, buffer_as_output(buffer, 0), index);
  fail(&plan->stop,
       "the reference does not set %s to one value. " OUTPUT_ADVICE
       ". If the reference covers too little, give it a global of its own",
       text_string(&name));
  text_free(&name);
}

static void keep(job *plan, planned_buffer *buffer, const void *written) {
  size_t bytes = (size_t)buffer->bytes;
  void *room = buffer->from_reference ? (void *)buffer->from_reference
                                      : arena_allocate(&plan->pool, bytes, 1);
  buffer->from_reference = memcpy(room, written, bytes);
  if (buffer->sensitivity) /* measured on earlier inputs */
    memset(buffer->sensitivity, 0, (size_t)buffer->count * sizeof *buffer->sensitivity);
  const char *name = buffer->spec.name; /* a field's starts with its buffer's, and a dot */
  name = arena_format(&plan->pool, "%.*s", (int)strcspn(name, "."), name);
  if (supplied_find(&custom_of(plan->item->benchmark)->expected, name))
    return;
  for (size_t at = 0; cls_is_float(buffer->spec.type) && at < buffer->count && !plan->stop.failed;
       at++)
    if (is_poisoned_nan(buffer->spec.type, written, at))
      refuse_reference(plan, buffer, at);
}

bool reference_run(execution *run) {
  run->job->can_perturb_inputs = inputs_can_be_perturbed(run->job);
  /* With the baseline's knobs, some outputs may have another length, and so get no values. */
  if (uses_baseline(run->item) && custom_of(run->item->benchmark)->repeats_launches &&
      !run_once(run, (reference_request){1, .visit = keep, .keeps_knobs = true}))
    return false;
  return run_once(run, (reference_request){1, .visit = keep});
}

bool reference_measure_sensitivity(execution *run) {
  for (unsigned trial = 1; trial <= SENSITIVITY_TRIALS; trial++)
    if (!run_once(run, (reference_request){1, trial, .visit = sensitivity_add_trial}))
      return false;
  return true;
}

/* Poison in floats has shown already. In integers, it shows as a change with the pattern. */
static void find_poison(job *plan, planned_buffer *buffer, const void *written) {
  size_t width = cls_type_bytes(buffer->spec.type);
  if (buffer->spec.role != CLS_OUTPUT || cls_is_float(buffer->spec.type) || !buffer->from_reference)
    return;
  for (size_t at = 0; at < buffer->count && !plan->stop.failed; at++)
    if (memcmp((const char *)written + at * width,
               (const char *)buffer->from_reference + at * width, width) != 0)
      refuse_reference(plan, buffer, at);
}

void reference_explain(execution *run) {
  if (!custom_of(run->item->benchmark)->repeats_launches) /* else the fault is the kernel's own */
    run_once(run, (reference_request){2, .visit = find_poison});
}
