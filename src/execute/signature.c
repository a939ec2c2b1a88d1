/* Drivers take a number for a buffer, or a float for an int, as long as the sizes agree, and then
   crash or compute nonsense. */
#include "execute/signature.h"

#include "base/elements.h"

enum { LONGEST_NAME = 128 };

typedef struct {
  cl_kernel_arg_address_qualifier space;
  char type[LONGEST_NAME], name[LONGEST_NAME];
} parameter;

static bool ask(cl_kernel kernel, cl_uint position, parameter *found) {
  *found = (parameter){0};
  return cl.GetKernelArgInfo &&
         !cl.GetKernelArgInfo(kernel, position, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
                              sizeof found->space, &found->space, NULL) &&
         !cl.GetKernelArgInfo(kernel, position, CL_KERNEL_ARG_TYPE_NAME, LONGEST_NAME - 1,
                              found->type, NULL) &&
         !cl.GetKernelArgInfo(kernel, position, CL_KERNEL_ARG_NAME, LONGEST_NAME - 1, found->name,
                              NULL);
}

static void add_parameter(text *target, const parameter *declared) {
  const char *space = declared->space == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? "global "
                      : declared->space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? "constant "
                      : declared->space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? "local "
                                                                          : "";
  text_format(target, "%s%s %s", space, declared->type, declared->name);
}

/* 0 for a type of the source's own, which could be anything. */
static cls_type element_type(const job *plan, const parameter *declared) {
  size_t length = strcspn(declared->type, "0123456789* ");
  for (cls_type type = CLS_FP16; type <= CLS_UINT64; type++) {
    const char *name = type_name_in_kernels(type);
    if (strlen(name) == length && strncmp(declared->type, name, length) == 0)
      return type;
  }
  return length == 4 && strncmp(declared->type, "real", 4) == 0 ? plan->public.precision : 0;
}

/* Kernels may read integers in words of any width. */
static bool suits(job *plan, const cls_argument *given, const parameter *declared) {
  cls_type wanted = element_type(plan, declared);
  if (given->kind == CLS_ARGUMENT_LOCAL || declared->space == CL_KERNEL_ARG_ADDRESS_LOCAL)
    return given->kind == CLS_ARGUMENT_LOCAL && declared->space == CL_KERNEL_ARG_ADDRESS_LOCAL;
  if (strncmp(declared->type, "image", 5) == 0 && !strchr(declared->type, '*'))
    return false;
  if (declared->space != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
    if (given->kind != CLS_ARGUMENT_BUFFER)
      return false;
    cls_type held = job_buffer(plan, given->buffer)->spec.type;
    return !wanted || wanted == held || (!cls_is_float(wanted) && !cls_is_float(held));
  }
  if (given->kind == CLS_ARGUMENT_BUFFER || strcmp(declared->type, "sampler_t") == 0)
    return false;
  return !wanted || given->kind != CLS_ARGUMENT_SCALAR ||
         (cls_is_float(wanted) == cls_is_float(given->type) &&
          cls_type_bytes(wanted) == cls_type_bytes(given->type));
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

bool signature_check(job *plan, cl_kernel kernel, const cls_kernel_call *call, bool by_kind) {
  cl_uint count = 0;
  if (!OPENCL(&plan->stop, GetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL))
    return false;
  text message = {0};
  parameter declared;
  if (count != call->argument_count) {
    text_format(&message, "kernel %s takes %u arguments, and is given %zu", call->entry, count,
                call->argument_count);
    for (cl_uint at = 0; by_kind && at < count && ask(kernel, at, &declared); at++) {
      text_add(&message, at ? ", " : "; it declares ");
      add_parameter(&message, &declared);
    }
  }
  for (cl_uint at = 0; by_kind && !message.length && at < count; at++) {
    if (!ask(kernel, at, &declared) || suits(plan, &call->arguments[at], &declared))
      continue;
    text_format(&message, "argument %u of kernel %s is '", at + 1, call->entry);
    add_parameter(&message, &declared);
    text_add(&message, "', but is given ");
    add_given(&message, plan, &call->arguments[at]);
  }
  bool fine = !message.length || fail(&plan->stop, "%s", text_string(&message));
  text_free(&message);
  return fine;
}
