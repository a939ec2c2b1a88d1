/* Passes arrays from a chain's job to its stages' jobs, and their findings back. */
#include "chain/data.h"

#include "plugin/job_data.h"

void chain_share_inputs(planned_stage *stage) {
  stage->item.received = (received_array){0};
  for (size_t at = 0; at < stage->plan->buffer_count; at++) {
    planned_buffer *own = &stage->plan->buffers[at];
    own->generated = own == stage->input
                         ? stage->usual_input
                         : stage->chain->buffers[stage->buffers[at].on_device].generated;
    own->produced = NULL;
  }
}

/* A generator may read the buffers that were declared before its own. Nothing has been received
   yet, so it is shown the input that the stage would have alone. */
static void generate_in_stage(planned_stage *stage, planned_buffer *own, void *array) {
  chain_share_inputs(stage);
  if (own->spec.generate && stage->input && stage->input < own && !stage->usual_input) {
    stage->usual_input = arena_allocate(&stage->plan->pool, (size_t)stage->input->bytes, 1);
    job_generate(stage->plan, stage->input, stage->usual_input);
  }
  job_generate(stage->plan, own, array);
  stage_passes_error_on(stage);
}

void chain_generate(job *self, planned_buffer *buffer, void *array) {
  for (planned_stage *stage = self->stages; stage < self->stages + self->stage_count; stage++) {
    for (size_t at = 0; at < stage->plan->buffer_count; at++) {
      planned_buffer *own = &stage->plan->buffers[at];
      if (own != stage->input && &self->buffers[stage->buffers[at].on_device] == buffer)
        generate_in_stage(stage, own, array);
    }
  }
}

void chain_share_run(planned_stage *stage) {
  const planned_buffer *all = stage->chain->buffers;
  chain_share_inputs(stage);
  for (size_t at = 0; at < stage->plan->buffer_count; at++) {
    planned_buffer *own = &stage->plan->buffers[at];
    own->poison_pattern = all[stage->buffers[at].on_device].poison_pattern;
    if (role_is_checked(own->spec.role))
      buffer_set_produced(stage->plan, own, all[stage->buffers[at].verified].produced);
  }
  if (!stage->input)
    return;
  stage->input->generated = all[stage->received].produced;
  stage->item.received = (received_array){stage->input->spec.name, stage->input->generated};
}

static void blame_stage(failure *named, const planned_stage *stage, const failure *cause) {
  fail(named, "stage %td (%s): %s", stage - stage->chain->stages + 1, stage->name, cause->message);
}

bool stage_passes_error_on(const planned_stage *stage) {
  job *self = stage->chain;
  if (stage->plan->stop.failed && !self->stop.failed) {
    self->is_skipped = stage->plan->is_skipped;
    blame_stage(&self->stop, stage, &stage->plan->stop);
  }
  return !stage->plan->stop.failed;
}

static int weakness(const char *method) {
  return strcmp(method, "none") == 0      ? 3
         : strcmp(method, "partial") == 0 ? 2
                                          : strcmp(method, "full") != 0;
}

bool stage_passes_checks_on(const planned_stage *stage) {
  job *self = stage->chain;
  const output_check *own = &stage->plan->checked;
  output_check *all = &self->checked;
  if (weakness(stage->plan->method) > weakness(self->method))
    self->method = stage->plan->method;
  keep_worse_error(all, own);
  if (own->mismatch.failed)
    blame_stage(&all->mismatch, stage, &own->mismatch);
  return stage_passes_error_on(stage) && !own->mismatch.failed;
}
