/* Holds the outputs of a user's kernel against files, or against what its reference wrote. */
#include "custom/kernel.h"

#include "base/elements.h"

#include <math.h>

/* The terms behind an element are unknown here. Where they cancel, its error still has their size,
   for which the buffer's mean magnitude stands. */
static double mean_magnitude(const planned_buffer *buffer, const void *expected) {
  double values[CLS_BLOCK], mean = 0;
  for (uint64_t first = 0; first < buffer->count; first += CLS_BLOCK) {
    size_t count = cls_block_length(first, buffer->count);
    elements_load(buffer->spec.type, expected, (size_t)first, count, values);
    for (size_t at = 0; at < count; at++)
      mean += isfinite(values[at]) ? fabs(values[at]) / (double)buffer->count : 0;
  }
  return mean;
}

static void compare(job *self, const planned_buffer *buffer, const void *expected) {
  cls_type type = buffer->spec.type;
  /* Users' kernels may compute in half, but roundings are counted in those of a float. */
  double roundings = type == CLS_FP16 ? 8 * cls_roundoff(CLS_FP16) / cls_roundoff(CLS_FP32) : 64;
  double least = cls_is_float(type) ? mean_magnitude(buffer, expected) : 0;
  double values[CLS_BLOCK], scales[CLS_BLOCK];
  for (uint64_t first = 0; first < buffer->count; first += CLS_BLOCK) {
    size_t count = cls_block_length(first, buffer->count);
    elements_load(type, expected, (size_t)first, count, values);
    for (size_t at = 0; at < count; at++)
      scales[at] = fmax(fabs(values[at]), least);
    cls_expect(&self->public, buffer->spec.name, first, count, values, scales, roundings);
  }
  /* Doubles cannot tell all 64-bit integers apart. */
  const tolerance *own = &self->checked.user;
  bool allows_error = own->given && (own->relative > 0 || own->absolute > 0);
  if ((type == CLS_INT64 || type == CLS_UINT64) && !allows_error)
    cls_expect_bytes(&self->public, buffer->spec.name, expected);
}

void custom_verify(cls_job *public) {
  job *self = job_of(public);
  const custom_kernel *kernel = custom_of(self->item->benchmark);
  for (size_t at = 0; at < self->buffer_count; at++) {
    const planned_buffer *buffer = &self->buffers[at];
    if (!role_is_checked(buffer->spec.role))
      continue;
    const supplied_array *given = supplied_find(&kernel->expected, buffer->spec.name);
    void *read = given ? cls_allocate(public, buffer->bytes, 1) : NULL;
    if (!given || supplied_read(given, &buffer->spec, read, &self->stop))
      compare(self, buffer, given ? read : buffer->from_reference);
  }
}
