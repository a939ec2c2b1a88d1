/* Each of these runs gets plain buffers and freshly made inputs of its own, so that neither the
   kernel nor the memory mode under test can reach the reference. */
#include "worker/reference.h"

#include "base/elements.h"
#include "base/progress.h"
#include "execute/buffers.h"
#include "execute/iteration.h"
#include "execute/lifecycle.h"
#include "execute/red_zones.h"

#include <math.h>

/* Each gives another poison, in every byte, than the case's own runs get. */
enum { FIRST_POISONING = 18, SECOND_POISONING = 7 };

typedef void (*output_visitor)(job *plan, planned_buffer *buffer, const void *written);

static void visit_outputs(execution *reference, job *plan, output_visitor visit) {
  failure *error = &reference->job->stop;
  for (size_t at = 0; at < plan->buffer_count && !error->failed; at++) {
    planned_buffer *buffer = &plan->buffers[at];
    device_buffer *memory = &reference->buffers[at].memory;
    if (!role_is_checked(buffer->spec.role))
      continue;
    progress(STAGE_TRANSFERRING);
    const void *view = buffer_open(memory, (region){.bytes = (size_t)buffer->bytes}, error);
    if (view) {
      visit(plan, buffer, view);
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

static bool run_aside(execution *aside, const knob_set *knobs) {
  timing times;
  return execution_prepare(aside, knobs) && red_zones_add(aside) && execution_load(aside, false) &&
         buffers_poison(aside) && iterate(aside, 1, &times) && red_zones_check(aside) &&
         buffers_check_guards(aside);
}

/* Any other trouble is lack of room for a second set of buffers, or will show in the case's run. */
bool check_for_stray_writes(execution *run) {
  bench_case item = plain_case(run, false);
  execution aside = {run->session, .item = &item};
  if (run_aside(&aside, &run->job->given))
    run->job->checked.mismatch = aside.job->checked.mismatch;
  execution_release(&aside);
  return !run->job->checked.mismatch.failed;
}

static bool run_once(execution *run, unsigned poisoning, output_visitor visit) {
  bench_case item = plain_case(run, true);
  execution reference = {run->session, &item, .poisonings = poisoning};
  if (run_aside(&reference, &run->job->given))
    visit_outputs(&reference, run->job, visit);
  const job *other = reference.job;
  const failure *cause = other->stop.failed ? &other->stop : &other->checked.mismatch;
  if (other->is_skipped)
    job_skip(run->job, "in the reference: %s", cause->message);
  else if (cause->failed)
    fail(&run->job->stop, "in the reference: %s", cause->message);
  text_add(&run->build_log, text_string(&reference.build_log));
  execution_release(&reference);
  return !run->job->stop.failed;
}

static void keep(job *plan, planned_buffer *buffer, const void *written) {
  size_t bytes = (size_t)buffer->bytes;
  buffer->from_reference = memcpy(arena_allocate(&plan->pool, bytes, 1), written, bytes);
}

bool reference_run(execution *run) {
  return run_once(run, FIRST_POISONING, keep);
}

/* Floats may differ from run to run in their last bits, but poison makes them NaN. */
static void find_poison(job *plan, planned_buffer *buffer, const void *written) {
  cls_type type = buffer->spec.type;
  size_t width = cls_type_bytes(type);
  for (size_t at = 0; buffer->spec.role == CLS_OUTPUT && at < buffer->count; at++) {
    double value = 0;
    if (memcmp((const char *)written + at * width,
               (const char *)buffer->from_reference + at * width, width) == 0)
      continue;
    elements_load(type, written, at, 1, &value);
    if (cls_is_float(type) && !isnan(value))
      continue;
    fail(&plan->stop,
         "the reference does not set %s[%zu] to one value. An output starts as garbage; for one "
         "that is added to, or written in part, give role: in-out and fill: 0. If the "
         "reference covers too little, give it a global of its own",
         buffer->spec.name, at);
    return;
  }
}

void reference_explain(execution *run) {
  run_once(run, SECOND_POISONING, find_poison);
}
