/* Compares the outputs of a user's kernel with files, or with what its reference wrote. */
#include "custom/kernel.h"

#include "base/elements.h"
#include "custom/scales.h"

static void compare(job *self, const planned_buffer *buffer, const void *expected) {
  cls_type type = buffer->spec.type;
  /* Users' kernels may compute in half, but roundings are counted in those of a float. */
  double roundings = type == CLS_FP16 ? 8 * cls_roundoff(CLS_FP16) / cls_roundoff(CLS_FP32) : 64;
  output_scales whole = cls_is_float(type) ? scales_of(self, buffer, expected) : (output_scales){0};
  if (whole.is_all_nan)
    fail(&self->stop,
         "every expected value of %s is NaN, so nothing can be checked; give the inputs a range "
         "in which the kernel is defined",
         buffer->spec.name);
  const double *sensitivity = expected == buffer->from_reference ? buffer->sensitivity : NULL;
  double values[CLS_BLOCK], scales[CLS_BLOCK];
  for (uint64_t first = 0; first < buffer->count; first += CLS_BLOCK) {
    size_t count = cls_block_length(first, buffer->count);
    elements_load(type, expected, (size_t)first, count, values);
    for (size_t at = 0; at < count; at++)
      scales[at] = element_scale(&whole, values[at], sensitivity ? sensitivity[first + at] : 0);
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
    if (!given && !buffer->from_reference) { /* its length differs with the baseline's knobs */
      self->buffers[at].was_compared = true;
      continue;
    }
    void *read = given ? cls_allocate(public, buffer->bytes, 1) : NULL;
    if (!given || supplied_read(given, &buffer->spec, read, &self->stop))
      compare(self, buffer, given ? read : buffer->from_reference);
  }
}
