/* Watches a benchmark's `verify`, and keeps the values and bounds that it compares with. */
#include "repro/expectations.h"

#include "base/elements.h"
#include "plugin/job_data.h"
#include "verify/generate.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
  job *plan;
  expectation *items;
} recorder;

static expectation *item_for(const recorder *self, const planned_buffer *part) {
  const planned_buffer *buffers = self->plan->buffers;
  for (size_t at = 0; at < self->plan->buffer_count; at++)
    for (size_t each = 0; each < buffers[at].field_count; each++)
      if (part == &buffers[at].fields[each])
        return &self->items[at].fields[each];
  return &self->items[part - buffers];
}

static void allocate_values(expectation *self, job *plan, size_t count) {
  self->values = arena_allocate(&plan->pool, count, sizeof *self->values);
  self->bounds = arena_allocate(&plan->pool, count, sizeof *self->bounds);
  for (size_t at = 0; at < count; at++)
    self->bounds[at] = -1;
}

static void record_values(void *context, const planned_buffer *buffer,
                          const cls_expectation *part) {
  job *plan = ((recorder *)context)->plan;
  expectation *self = item_for(context, buffer);
  if (!self->values)
    allocate_values(self, plan, (size_t)buffer->count);
  compared_output output = buffer_as_output(buffer, part->roundings);
  for (size_t at = 0, index = (size_t)part->first; at < part->count; at++, index++) {
    if (self->bounds[index] >= 0)
      continue;
    self->values[index] = part->expected[at];
    double bound = compare_bound(&plan->checked, output, &self->values[index],
                                 part->scale ? &part->scale[at] : NULL);
    self->bounds[index] = bound;
    if (isfinite(bound))
      self->widest_element = fmax(self->widest_element, bound);
    self->known++;
  }
}

static void record_bytes(void *context, const planned_buffer *buffer, const void *expected) {
  job *plan = ((recorder *)context)->plan;
  expectation *self = item_for(context, buffer);
  size_t bytes = (size_t)buffer->bytes;
  if (!self->bytes)
    self->bytes = memcpy(arena_allocate(&plan->pool, bytes, 1), expected, bytes);
}

static void record_norm(void *context, const planned_buffer *buffer,
                        const cls_measured_error *measured) {
  job *plan = ((recorder *)context)->plan;
  expectation *self = item_for(context, buffer);
  double magnitude = measured->magnitude;
  self->has_norm = true;
  self->widest_norm =
      fmax(self->widest_norm,
           compare_bound(&plan->checked, buffer_as_output(buffer, measured->roundings), &magnitude,
                         &measured->scale));
}

/* The job is left as it was, but for an error. */
static void verify_and_record(job *plan, expectation *items, uint64_t room) {
  comparison_observer observer = {&(recorder){plan, items}, record_values, record_bytes,
                                  record_norm};
  output_check checked = plan->checked;
  plan->observer = &observer;
  job_verify(plan, room);
  plan->observer = NULL;
  plan->checked = checked;
}

static void verify_made_up(job *plan, expectation *items, bool with_poison, uint64_t room) {
  const void **produced = heap_allocate(plan->buffer_count, sizeof *produced);
  size_t longest = 1;
  for (size_t at = 0; at < plan->buffer_count; at++)
    if (role_is_checked(plan->buffers[at].spec.role))
      longest = (size_t)cls_max(longest, plan->buffers[at].bytes);
  void *made_up = heap_allocate(longest, 1);
  if (with_poison)
    poison(made_up, longest, 0);
  for (size_t at = 0; at < plan->buffer_count; at++) {
    produced[at] = plan->buffers[at].produced;
    buffer_set_produced(plan, &plan->buffers[at],
                        role_is_checked(plan->buffers[at].spec.role) ? made_up : NULL);
  }
  verify_and_record(plan, items, room);
  for (size_t at = 0; at < plan->buffer_count; at++)
    buffer_set_produced(plan, &plan->buffers[at], produced[at]);
  free(made_up);
  free(produced);
}

bool expectation_needs_device(const expectation *self, const planned_buffer *buffer) {
  return self->has_norm && !self->bytes && self->known < buffer->count;
}

/* Zeros come first, since a benchmark may take a starting point from its output. It may also pass
   over values that already agree with the output, and poison brings those out. Or it may give a
   value only for the worst element, which the real output brings out. */
expectation *expectations_record(job *plan, bool has_output, uint64_t room) {
  expectation *items = arena_allocate(&plan->pool, plan->buffer_count, sizeof *items);
  for (size_t at = 0; at < plan->buffer_count; at++)
    if (plan->buffers[at].field_count)
      items[at].fields = arena_allocate(&plan->pool, plan->buffers[at].field_count, sizeof *items);
  verify_made_up(plan, items, false, room);
  bool has_gaps = false;
  for (size_t at = 0; at < plan->buffer_count; at++)
    has_gaps |= expectation_needs_device(&items[at], &plan->buffers[at]);
  if (has_gaps && !plan->stop.failed)
    verify_made_up(plan, items, true, room);
  if (has_gaps && has_output && !plan->stop.failed)
    verify_and_record(plan, items, room);
  return items;
}

/* Two right outputs may lie on opposite sides of the true one, hence twice the bound. Generated
   inputs have one size throughout, so the elements that `verify` samples stand for all. */
void expectation_take_from_device(expectation *self, job *plan, const planned_buffer *buffer) {
  bool samples_suffice = self->known && !plan->public.has_supplied_inputs;
  self->device_bound = 2 * fmax(self->widest_element, samples_suffice ? 0 : self->widest_norm);
  if (!self->values)
    allocate_values(self, plan, (size_t)buffer->count);
  for (size_t at = 0; at < buffer->count; at++) {
    if (self->bounds[at] < 0) {
      elements_load(buffer->spec.type, buffer->produced, at, 1, &self->values[at]);
      self->bounds[at] = self->device_bound;
    }
  }
  self->from_device = buffer->count - self->known;
  self->known = buffer->count;
}

void expectation_require_finite(expectation *self, job *plan, const planned_buffer *buffer) {
  if (!self->values)
    allocate_values(self, plan, (size_t)buffer->count);
  for (size_t at = 0; at < buffer->count; at++)
    if (self->bounds[at] < 0)
      self->bounds[at] = INFINITY;
}

bool expectation_is_met(const expectation *self, const planned_buffer *buffer) {
  if (self->bytes)
    return memcmp(self->bytes, buffer->produced, (size_t)buffer->bytes) == 0;
  for (size_t at = 0; self->values && at < buffer->count; at++) {
    double actual = 0, wanted = self->values[at], bound = self->bounds[at];
    elements_load(buffer->spec.type, buffer->produced, at, 1, &actual);
    double error = fabs(actual - wanted);
    bool is_wanted_nan =
        isnan(wanted) && isnan(actual) && !is_poisoned_nan(buffer->spec.type, buffer->produced, at);
    if (!(bound < 0 || actual == wanted || (error <= bound && isfinite(error)) || is_wanted_nan))
      return false;
  }
  return true;
}
