/* Drivers take a number for a buffer, or a float for an int, as long as the sizes agree, and then
   crash or compute nonsense. */
#include "execute/signature.h"

#include "base/elements.h"
#include "execute/parameters.h"

#include <stdlib.h>

static void add_parameter(text *target, const parameter *wanted) {
  const char *space = wanted->space == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? "global "
                      : wanted->space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? "constant "
                      : wanted->space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? "local "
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

/* A char pointer reads the bytes of any buffer, and integers may be read in words of any width. A
   buffer of any type may hold structs. */
static bool takes_buffer(const parameter *wanted, const planned_buffer *buffer) {
  cls_type element = wanted->element, held = buffer->spec.type;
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

static bool takes(job *plan, const parameter *wanted, const cls_argument *given) {
  if (given->kind == CLS_ARGUMENT_LOCAL || wanted->space == CL_KERNEL_ARG_ADDRESS_LOCAL)
    return given->kind == CLS_ARGUMENT_LOCAL && wanted->space == CL_KERNEL_ARG_ADDRESS_LOCAL;
  if (parameter_is_opaque(wanted))
    return false;
  if (wanted->space != CL_KERNEL_ARG_ADDRESS_PRIVATE)
    return given->kind == CLS_ARGUMENT_BUFFER &&
           takes_buffer(wanted, job_buffer(plan, given->buffer));
  return given->kind == CLS_ARGUMENT_SCALAR ? takes_scalar(wanted, given->type)
                                            : given->kind != CLS_ARGUMENT_BUFFER;
}

static void add_given(text *target, job *plan, const cls_argument *given) {
  if (given->kind == CLS_ARGUMENT_BUFFER)
    text_format(target, "the %s buffer %s",
                type_name_in_kernels(job_buffer(plan, given->buffer)->spec.type), given->buffer);
  else if (given->kind == CLS_ARGUMENT_SCALAR)
    text_format(target, "the %s %g", type_name_in_kernels(given->type), given->value);
  else
    text_add(target, given->kind == CLS_ARGUMENT_LOCAL ? "local memory" : "a number");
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
    add_given(&message, plan, &call->arguments[at]);
  }
  free(wanted);
  bool fine = !message.length || fail(&plan->stop, "%s", text_string(&message));
  text_free(&message);
  return fine;
}
