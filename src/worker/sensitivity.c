/* Perturbs inputs by a few roundings, and estimates the size of each output's terms from that. */
#include "worker/sensitivity.h"

#include "base/elements.h"
#include "base/random.h"

#include <float.h>
#include <math.h>

/* The largest relative change of an input. It must survive rounding in every buffer's type. */
static double perturbation(const job *plan) {
  double roundoff = 0;
  for (size_t at = 0; at < plan->buffer_count; at++)
    roundoff = fmax(roundoff, cls_roundoff(plan->buffers[at].spec.type));
  return 16 * roundoff;
}

/* Whole numbers may be counts or indices, and subnormal floats the bits of integers. */
static bool may_change(double value) {
  return fabs(value) >= FLT_MIN && value != floor(value);
}

bool inputs_can_be_perturbed(const job *plan) {
  for (const planned_buffer *each = plan->buffers; each < plan->buffers + plan->buffer_count;
       each++) {
    for (size_t at = 0; each->generated && cls_is_float(each->spec.type) && at < each->count;
         at++) {
      double value = 0;
      elements_load(each->spec.type, each->generated, at, 1, &value);
      if (may_change(value))
        return true;
    }
  }
  return false;
}

/* Values move toward zero, which keeps them within the domain of functions such as acos. */
void inputs_perturb(execution *run, unsigned trial) {
  double most = perturbation(run->job), values[CLS_BLOCK];
  for (size_t index = 0; index < run->job->buffer_count; index++) {
    const planned_buffer *buffer = &run->job->buffers[index];
    live_buffer *live = &run->buffers[index];
    if (!live->master || !cls_is_float(buffer->spec.type))
      continue;
    uint64_t stream = hash_string(~(uint64_t)trial, buffer->spec.name);
    for (uint64_t first = 0; first < buffer->count; first += CLS_BLOCK) {
      size_t count = cls_block_length(first, buffer->count);
      elements_load(buffer->spec.type, live->master, (size_t)first, count, values);
      for (size_t at = 0; at < count; at++)
        if (may_change(values[at]))
          values[at] *= 1 - most * random_unit(stream, first + at);
      elements_store(buffer->spec.type, live->master, (size_t)first, count, values);
    }
    live->is_loaded = false;
  }
}

/* Any element may move in proportion to itself, so only the excess counts. Random changes move a
   sum by 0.29 of the most that they could, and a factor of 8 makes up for that with room to spare.
 */
void sensitivity_add_trial(job *plan, planned_buffer *buffer, const void *written) {
  if (!cls_is_float(buffer->spec.type))
    return;
  if (!buffer->sensitivity)
    buffer->sensitivity = arena_allocate(&plan->pool, (size_t)buffer->count, sizeof(double));
  double most = perturbation(plan), before[CLS_BLOCK], after[CLS_BLOCK];
  for (uint64_t first = 0; first < buffer->count; first += CLS_BLOCK) {
    size_t count = cls_block_length(first, buffer->count);
    elements_load(buffer->spec.type, buffer->from_reference, (size_t)first, count, before);
    elements_load(buffer->spec.type, written, (size_t)first, count, after);
    for (size_t at = 0; at < count; at++) {
      double terms = 8 * (fabs(after[at] - before[at]) / most - fabs(before[at]));
      if (isfinite(terms) && terms > buffer->sensitivity[first + at])
        buffer->sensitivity[first + at] = terms;
    }
  }
}
