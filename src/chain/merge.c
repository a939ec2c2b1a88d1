/* A stage's buffers become the chain's under longer names, such as conv2d.y. The input of a later
   stage gets no buffer: its launches are given the previous stage's output. */
#include "chain/merge.h"

#include "base/arena_format.h"
#include "base/elements.h"
#include "chain/data.h"
#include "chain/link.h"

/* Fields hold what the host last saw of them, so each buffer needs its own. */
static size_t add_buffer(job *self, planned_buffer buffer, const char *name) {
  size_t bytes = buffer.field_count * sizeof *buffer.fields;
  if (bytes)
    buffer.fields = memcpy(arena_allocate(&self->pool, bytes, 1), buffer.fields, bytes);
  buffer.spec.name = name;
  *APPEND(self->buffers, self->buffer_count) = buffer;
  return self->buffer_count - 1;
}

/* A stage that works in place destroys its input, which is needed to verify it and the stage
   before. Checked iterations copy it first. Timed ones do not. */
static void keep_snapshot(job *self, planned_stage *stage, stage_buffer *output) {
  planned_buffer copy = self->buffers[output->on_device];
  copy.spec.role = CLS_PROOF;
  output->verified = add_buffer(
      self, copy, arena_format(&self->pool, "%s before %s", copy.spec.name, stage->name));
  *APPEND(self->launches, self->launch_count) =
      (planned_launch){.kind = LAUNCH_SNAPSHOT, .from = output->on_device, .to = output->verified};
}

/* The suite was checked, but a shape may follow a knob that has changed since. */
static bool link_input(job *self, planned_stage *stage) {
  planned_stage *previous = stage - 1;
  text misfit = {0};
  if (!stages_fit(previous->plan, previous->name, stage->plan, stage->name, &misfit))
    fail(&self->stop, "%s", text_string(&misfit));
  text_free(&misfit);
  if (self->stop.failed)
    return false;
  stage->input = stage_input(stage->plan);
  stage_buffer *output = &previous->buffers[stage_output(previous->plan) - previous->plan->buffers];
  if (stage->input->spec.role == CLS_IN_OUT)
    keep_snapshot(self, stage, output);
  stage->received = output->verified;
  stage->buffers[stage->input - stage->plan->buffers] =
      (stage_buffer){output->on_device, output->on_device};
  /* As with a user's file, the data need not be what the benchmark would generate. */
  stage->plan->public.has_supplied_inputs = stage->plan->checked.has_supplied_inputs = true;
  return true;
}

static void add_buffers(job *self, planned_stage *stage) {
  for (size_t at = 0; at < stage->plan->buffer_count; at++) {
    const planned_buffer *own = &stage->plan->buffers[at];
    if (own == stage->input)
      continue;
    size_t added =
        add_buffer(self, *own, arena_format(&self->pool, "%s.%s", stage->name, own->spec.name));
    stage->buffers[at] = (stage_buffer){added, added};
  }
}

static void add_programs(job *self, const planned_stage *stage) {
  const char *options = stage->item.settings.build_options;
  for (size_t at = 0; at < stage->plan->program_count; at++) {
    const planned_program *own = &stage->plan->programs[at];
    planned_program *added = APPEND(self->programs, self->program_count);
    *added = (planned_program){own->name, own->source, {0}};
    text_format(&added->options, "%s%s%s", text_string(&own->options), options[0] ? " " : "",
                options);
  }
}

static cls_argument argument_in_chain(job *self, const planned_stage *stage, cls_argument given) {
  if (given.kind == CLS_ARGUMENT_COEFFICIENT) /* whose type follows the stage's precision */
    return cls_arg_scalar(cls_arithmetic_type(stage->item.precision), given.value);
  if (given.kind != CLS_ARGUMENT_BUFFER)
    return given;
  const planned_buffer *own = job_buffer(stage->plan, given.buffer);
  return cls_arg_buffer(
      self->buffers[stage->buffers[own - stage->plan->buffers].on_device].spec.name);
}

static void add_launch(job *self, const planned_stage *stage, planned_launch launch) {
  cls_argument *arguments =
      arena_allocate(&self->pool, launch.call.argument_count, sizeof *arguments);
  for (size_t at = 0; at < launch.call.argument_count; at++)
    arguments[at] = argument_in_chain(self, stage, launch.call.arguments[at]);
  launch.call.arguments = arguments;
  launch.program += self->program_count;
  if (!launch.call.entry) {
    launch.from = stage->buffers[launch.from].on_device;
    launch.to = stage->buffers[launch.to].on_device;
  }
  *APPEND(self->launches, self->launch_count) = launch;
}

static void enqueue_library(void *context, const cls_opencl *opencl) {
  planned_stage *stage = context;
  stage->plan->step.enqueue(&stage->plan->public, opencl, stage->plan->step.state);
  stage_passes_error_on(stage);
}

/* A library's call stands in for the timed launches, between two markers that time it. */
static bool add_launches(job *self, planned_stage *stage) {
  bool calls_library = stage->plan->step.enqueue;
  size_t start = self->launch_count;
  if (calls_library) {
    *APPEND(self->launches, self->launch_count) = (planned_launch){.is_marker = true};
    *APPEND(self->launches, self->launch_count) =
        (planned_launch){.is_marker = true, .library = {enqueue_library, stage}};
  }
  for (size_t at = 0; at < stage->plan->launch_count; at++)
    if (!calls_library || stage->plan->launches[at].kind != LAUNCH_TIMED)
      add_launch(self, stage, stage->plan->launches[at]);
  size_t timed = 0;
  for (size_t at = start; at < self->launch_count; at++) {
    if (self->launches[at].kind != LAUNCH_TIMED)
      continue;
    stage->first_launch = timed++ ? stage->first_launch : at;
    stage->last_launch = at;
  }
  return timed || fail(&self->stop, "stage %s launches nothing", stage->name);
}

bool merge_last_stage(job *self) {
  planned_stage *stage = &self->stages[self->stage_count - 1];
  stage->buffers = arena_allocate(&self->pool, stage->plan->buffer_count, sizeof *stage->buffers);
  if (stage > self->stages && !link_input(self, stage))
    return false;
  add_buffers(self, stage);
  if (!add_launches(self, stage))
    return false;
  add_programs(self, stage);
  return true;
}

static void prepare_libraries(cls_job *handle, const cls_opencl *opencl, void *state) {
  job *self = state;
  (void)handle;
  for (planned_stage *each = self->stages; each < self->stages + self->stage_count; each++) {
    if (!each->plan->step.prepare || self->stop.failed)
      continue;
    chain_share_inputs(each);
    each->has_prepared_step = true;
    each->plan->step.prepare(&each->plan->public, opencl, each->plan->step.state);
    stage_passes_error_on(each);
  }
}

static void release_libraries(void *state) {
  job *self = state;
  for (planned_stage *each = self->stages; each < self->stages + self->stage_count; each++) {
    if (each->has_prepared_step && each->plan->step.release)
      each->plan->step.release(each->plan->step.state);
    each->has_prepared_step = false;
  }
}

static bool is_handed_back(const planned_stage *last, size_t buffer) {
  for (size_t at = 0; at < last->plan->buffer_count; at++)
    if (last->buffers[at].on_device == buffer &&
        role_is_downloaded(last->plan->buffers[at].spec.role))
      return true;
  return false;
}

/* A copy command needs both of its buffers in one kind of memory. Returns whether any moved. */
static bool match_copied_buffers(job *self) {
  bool has_moved = false;
  for (planned_launch *each = self->launches; each < self->launches + self->launch_count; each++) {
    planned_buffer *from = &self->buffers[each->from], *to = &self->buffers[each->to];
    if (each->call.entry || each->is_marker || from->stays_on_device == to->stays_on_device)
      continue;
    from->stays_on_device = to->stays_on_device = false;
    has_moved = true;
  }
  return has_moved;
}

void merge_finish(job *self) {
  for (size_t at = 0; at < self->buffer_count; at++) {
    planned_buffer *buffer = &self->buffers[at];
    cls_role *role = &buffer->spec.role;
    if (role_is_downloaded(*role) && !is_handed_back(&self->stages[self->stage_count - 1], at))
      *role = *role == CLS_OUTPUT ? CLS_PROOF : ROLE_IN_PROOF;
    buffer->stays_on_device = *role == CLS_PROOF;
  }
  while (match_copied_buffers(self)) {
  }
  self->step = (cls_step){prepare_libraries, NULL, release_libraries, self};
}
