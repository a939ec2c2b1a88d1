/* Drivers take a number for a buffer, or a float for an int, as long as the sizes agree, and then
   crash or compute nonsense. */
#include "execute/signature.h"

#include "base/elements.h"
#include "base/pixels.h"
#include "execute/buffers.h"
#include "execute/parameters.h"

#include <stdlib.h>

static void add_parameter(text *target, const parameter *wanted) {
  const char *space = wanted->space == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? "global "
                      : wanted->space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? "constant "
                      : wanted->space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? "local "
                                                                        : "";
  if (wanted->is_image)
    space = wanted->access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY   ? "write_only "
            : wanted->access == CL_KERNEL_ARG_ACCESS_READ_WRITE ? "read_write "
                                                                : "";
  text_format(target, "%s%s %s", space, wanted->type, wanted->name);
}

/* Says what a type of the source's own stands for. */
static void add_meaning(text *target, const parameter *wanted) {
  const char *element = wanted->element ? type_name_in_kernels(wanted->element) : NULL;
  if (!element && wanted->bytes)
    text_format(target, " (%zu bytes)", wanted->bytes);
  else if (element && strncmp(wanted->type, element, strlen(element)) != 0)
    text_format(target, " (%zu bytes of %s)", wanted->bytes, element);
}

/* The one field of a padded vector has its buffer's name. */
static bool holds_structs(const planned_buffer *buffer) {
  return buffer->field_count && strcmp(buffer->fields->spec.name, buffer->spec.name) != 0;
}

/* A char pointer reads the bytes of any buffer. Integers, and structs such as quantized blocks, may
   be read in words of any width. A buffer of any type may hold structs. */
static bool takes_buffer(const parameter *wanted, const planned_buffer *buffer) {
  cls_type element = wanted->element, held = buffer->spec.type;
  if (holds_structs(buffer))
    return element ? !cls_is_float(element) : !wanted->bytes || wanted->bytes == buffer->stride;
  if (!element)
    return buffer->bytes >= wanted->bytes;
  return element == held || cls_type_bytes(element) == 1 ||
         (!cls_is_float(element) && !cls_is_float(held));
}

/* A number of the right size may stand for an enum, or for a struct of one field. */
static bool takes_scalar(const parameter *wanted, cls_type given) {
  if (!wanted->element)
    return !wanted->bytes || wanted->bytes == cls_type_bytes(given);
  return wanted->bytes == cls_type_bytes(given) &&
         wanted->bytes == cls_type_bytes(wanted->element) &&
         cls_is_float(wanted->element) == cls_is_float(given);
}

/* A vector must be a vector of its type. Of a struct, only the size is known. */
static bool takes_bytes(const parameter *wanted, const cls_argument *given) {
  return !wanted->bytes || (wanted->bytes == (size_t)given->value &&
                            type_as_signed(wanted->element) == type_as_signed(given->type));
}

static bool takes_image(const parameter *wanted, const planned_buffer *buffer) {
  bool is_written = wanted->access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ||
                    wanted->access == CL_KERNEL_ARG_ACCESS_READ_WRITE;
  return wanted->is_image && (!wanted->image_kind || wanted->image_kind == buffer->image.kind) &&
         !(is_written && buffer_image_spec(buffer).is_read_only);
}

static bool takes(job *plan, const parameter *wanted, const cls_argument *given) {
  bool is_opaque = wanted->is_image || wanted->is_sampler;
  bool is_value = !is_opaque && wanted->space == CL_KERNEL_ARG_ADDRESS_PRIVATE;
  bool is_pointer = !is_opaque && !is_value && wanted->space != CL_KERNEL_ARG_ADDRESS_LOCAL;
  switch (given->kind) {
  case CLS_ARGUMENT_BUFFER: {
    const planned_buffer *buffer = job_buffer(plan, given->buffer);
    return buffer->spec.is_image ? takes_image(wanted, buffer)
                                 : is_pointer && takes_buffer(wanted, buffer);
  }
  case CLS_ARGUMENT_LOCAL:
    return wanted->space == CL_KERNEL_ARG_ADDRESS_LOCAL;
  case CLS_ARGUMENT_NULL:
    return is_pointer;
  case CLS_ARGUMENT_SAMPLER: /* a type that the compiler did not explain may be one */
    return wanted->is_sampler || (is_value && !wanted->bytes);
  case CLS_ARGUMENT_BYTES:
    return is_value && takes_bytes(wanted, given);
  case CLS_ARGUMENT_SCALAR:
    return is_value && takes_scalar(wanted, given->type);
  default:
    return is_value;
  }
}

static void add_buffer(text *target, const parameter *wanted, const planned_buffer *buffer) {
  if (buffer->spec.is_image) {
    text_add(target, buffer_image_spec(buffer).is_read_only ? "the read-only " : "the ");
    image_add_format(target, &buffer->image, buffer->spec.type);
    text_format(target, " image %s", buffer->spec.name);
  } else if (holds_structs(buffer)) {
    text_format(target, "the buffer %s, of structs of %zu bytes", buffer->spec.name,
                buffer->stride);
  } else {
    text_format(target, "the %s buffer %s", type_name_in_kernels(buffer->spec.type),
                buffer->spec.name);
  }
  if (wanted->image_kind && !buffer->spec.is_image)
    text_format(target, "; declare it with image: %s",
                image_kind_names[wanted->image_kind - CLS_IMAGE_1D]);
}

static void add_given(text *target, job *plan, const parameter *wanted, const cls_argument *given) {
  if (given->kind == CLS_ARGUMENT_BUFFER)
    add_buffer(target, wanted, job_buffer(plan, given->buffer));
  else if (given->kind == CLS_ARGUMENT_SCALAR)
    text_format(target, "the %s %g", type_name_in_kernels(given->type), given->value);
  else if (given->kind == CLS_ARGUMENT_BYTES && given->type)
    text_format(target, "a vector of %s, of %.0f bytes", type_name_in_kernels(given->type),
                given->value);
  else if (given->kind == CLS_ARGUMENT_BYTES)
    text_format(target, "a struct of %.0f bytes", given->value);
  else
    text_add(target, given->kind == CLS_ARGUMENT_LOCAL     ? "local memory"
                     : given->kind == CLS_ARGUMENT_SAMPLER ? "a sampler"
                     : given->kind == CLS_ARGUMENT_NULL    ? "a null pointer"
                                                           : "a number");
}

/* PoCL knows images and samplers by their type names alone. Under a typedef, an image reads wrong
   values, as it would in a reference, and a sampler crashes. Versions 3.1 and 7.1 both do this. */
static bool driver_can_pass(execution *run, const char *entry, const parameter *wanted) {
  const char *own_name = wanted->is_sampler   ? "sampler_t"
                         : wanted->image_kind ? image_type_name(wanted->image_kind)
                                              : NULL;
  if (!own_name || strcmp(wanted->type, own_name) == 0 ||
      strcmp(run->session->device->platform, "Portable Computing Language") != 0)
    return true;
  return job_skip(run->job,
                  "PoCL cannot pass '%s %s' to kernel %s; write %s in place of the typedef",
                  wanted->type, wanted->name, entry, own_name);
}

bool signature_check(execution *run, cl_kernel kernel, const cls_kernel_call *call, bool by_kind) {
  job *plan = run->job;
  cl_uint count = 0;
  if (!OPENCL(&plan->stop, GetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL))
    return false;
  text message = {0};
  parameter *wanted = heap_allocate(count, sizeof *wanted);

  cl_uint known = by_kind && parameters_read(run, kernel, wanted, count) ? count : 0;
  if (count != call->argument_count) {
    text_format(&message, "kernel %s takes %u arguments, and is given %zu", call->entry, count,
                call->argument_count);
    for (cl_uint at = 0; at < known; at++) {
      text_add(&message, at ? ", " : "; it declares ");
      add_parameter(&message, &wanted[at]);
    }
  }
  for (cl_uint at = 0; !message.length && at < known; at++) {
    if (takes(plan, &wanted[at], &call->arguments[at]))
      continue;
    text_format(&message, "argument %u of kernel %s is '", at + 1, call->entry);
    add_parameter(&message, &wanted[at]);
    text_add(&message, "'");
    add_meaning(&message, &wanted[at]);
    text_add(&message, ", but is given ");
    add_given(&message, plan, &wanted[at], &call->arguments[at]);
  }
  bool fine = !message.length || fail(&plan->stop, "%s", text_string(&message));
  for (cl_uint at = 0; fine && at < known; at++)
    fine = driver_can_pass(run, call->entry, &wanted[at]);
  free(wanted);
  text_free(&message);
  return fine;
}
