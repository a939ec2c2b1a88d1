/* Compares the outputs of a user's kernel with files, or with what its reference wrote. */
#include "custom/kernel.h"

#include "base/elements.h"
#include "custom/reach.h"
#include "custom/scales.h"
#include "plugin/job_data.h"

#include <math.h>

/* A project's shared header may declare a linear sampler that few of its kernels use. */
static bool uses_linear_sampler(const custom_program *program) {
  for (size_t at = 0; at < program->launch_count; at++)
    if (kernel_reaches(program->source, program->launches[at].entry, "CLK_FILTER_LINEAR"))
      return true;
  return false;
}

/* Whether the kernel or its reference may interpolate between pixels. */
static bool filters_linearly(const custom_kernel *kernel) {
  bool has_image = false, is_linear = false;
  for (size_t at = 0; at < kernel->argument_count; at++) {
    const custom_argument *argument = kernel->arguments[at];
    has_image |= argument->image.kind != 0;
    is_linear |= (argument->sampler & CLS_SAMPLER_LINEAR) != 0;
  }
  return has_image && (is_linear || uses_linear_sampler(&kernel->timed) ||
                       uses_linear_sampler(&kernel->reference));
}

/* OpenCL leaves the precision of linear filtering open, and GPUs keep 8 bits of each weight. The
   error then has the size of the neighbouring pixels, for which the largest output stands. The mean
   keeps a few huge outputs from widening the bound of all. */
static double filter_slack(const output_scales *whole) {
  return 0x1p-7 * fmin(whole->largest, 4 * whole->mean);
}

static void compare(job *self, planned_buffer *buffer, const void *expected) {
  cls_type type = buffer->spec.type;
  /* Users' kernels may compute in half, but roundings are counted in those of a float. */
  double roundings = type == CLS_FP16 ? 8 * cls_roundoff(CLS_FP16) / cls_roundoff(CLS_FP32) : 64;
  bool is_rounded = cls_is_float(type) || buffer->image.is_normalized;
  output_scales whole = is_rounded ? scales_of(self, buffer, expected) : (output_scales){0};
  double usual_slack = buffer->slack;
  if (filters_linearly(custom_of(self->item->benchmark)))
    buffer->slack += filter_slack(&whole);
  if (!cls_is_float(type))
    whole = (output_scales){0};
  if (whole.is_all_nan)
    fail(&self->stop,
         "every expected value of %s is NaN, so nothing can be checked; give the inputs a range "
         "in which the kernel is defined",
         buffer->spec.name);
  const double *sensitivity = expected == buffer->from_reference ? buffer->sensitivity : NULL;
  double values[CLS_BLOCK], scales[CLS_BLOCK];
  for (uint64_t first = 0; first < buffer->count && !self->stop.failed; first += CLS_BLOCK) {
    size_t count = cls_block_length(first, buffer->count);
    elements_load(type, expected, (size_t)first, count, values);
    for (size_t at = 0; at < count; at++)
      scales[at] = element_scale(&whole, values[at], sensitivity ? sensitivity[first + at] : 0);
    job_compare_values(self, buffer,
                       &(cls_expectation){NULL, first, count, values, scales, roundings});
  }
  buffer->slack = usual_slack;
  /* Doubles cannot tell all 64-bit integers apart. */
  const tolerance *own = &self->checked.user;
  bool allows_error = own->given && (own->relative > 0 || own->absolute > 0);
  if ((type == CLS_INT64 || type == CLS_UINT64) && !allows_error)
    job_compare_bytes(self, buffer, expected);
}

/* Whether both the kernel and its reference left the buffer as it started. */
static bool is_untouched(job *self, planned_buffer *buffer) {
  bool same = buffer->generated != NULL;
  for (size_t at = 0; same && at < buffer_part_count(buffer); at++) {
    const planned_buffer *part = buffer_part(buffer, at);
    const void *start = part_values(part, buffer->generated, &self->verify_pool, &(void *){NULL});
    same = part->from_reference && memcmp(part->from_reference, start, (size_t)part->bytes) == 0 &&
           memcmp(part->produced, start, (size_t)part->bytes) == 0;
  }
  return same;
}

/* A wrong size or range can make a kernel return at once, and it then agrees with itself. */
static void refuse_idle_kernel(job *self) {
  for (planned_buffer *each = self->buffers; each < self->buffers + self->buffer_count; each++)
    if (role_is_checked(each->spec.role) && !is_untouched(self, each))
      return;
  fail(&self->stop, "the kernel changed none of its in-out buffers, so nothing can be checked; "
                    "look at its numbers and at global");
}

void custom_verify(cls_job *public) {
  job *self = job_of(public);
  const custom_kernel *kernel = custom_of(self->item->benchmark);
  for (size_t at = 0; at < self->buffer_count; at++) {
    planned_buffer *buffer = &self->buffers[at];
    if (!role_is_checked(buffer->spec.role))
      continue;
    buffer->was_compared = true;
    const supplied_array *given = supplied_find(&kernel->expected, buffer->spec.name);
    void *read = given ? cls_allocate(public, buffer->bytes, 1) : NULL;
    if (given && !supplied_read(given, &buffer->spec, read, &self->stop))
      return;
    for (size_t each = 0; each < buffer_part_count(buffer); each++) {
      planned_buffer *part = buffer_part(buffer, each);
      const void *expected = given ? part_values(part, read, &self->verify_pool, &(void *){NULL})
                                   : part->from_reference;
      if (expected) /* else its length differs with the baseline's knobs */
        compare(self, part, expected);
    }
  }
  if (kernel->repeats_launches && !kernel->expected.count)
    refuse_idle_kernel(self);
}
