/* Builds the program as a run would, and asks the driver about one kernel, which is not launched.
 */
#include "worker/read_signature.h"

#include "base/names.h"
#include "base/progress.h"
#include "execute/kernels.h"
#include "execute/lifecycle.h"
#include "execute/parameters.h"
#include "plugin/plan.h"

#include <stdio.h>
#include <stdlib.h>

/* The list ends with NULL. */
static string_list kernel_names(cl_program program, arena *pool, failure *error) {
  size_t length = 0;
  OPENCL(error, GetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &length);
  char *all = arena_allocate(pool, length + 1, 1), *rest = NULL;
  if (length)
    OPENCL(error, GetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES, length, all, NULL);
  string_list names = {arena_allocate(pool, length + 1, sizeof *names.items), 0};
  for (char *name = strtok_r(all, ";", &rest); name; name = strtok_r(NULL, ";", &rest))
    names.items[names.count++] = name;
  return names;
}

/* NULL on failure. */
static const char *choose_entry(job *plan, cl_program program, const char *wanted) {
  string_list names = kernel_names(program, &plan->pool, &plan->stop);
  for (size_t at = 0; at < names.count; at++)
    if (wanted[0] ? strcmp(names.items[at], wanted) == 0 : names.count == 1)
      return names.items[at];
  const char *file = plan->programs->name;
  text list = {0};
  names_join(&list, names.items);
  if (!names.count)
    fail(&plan->stop, "%s has no kernel; if an #if hides one, define its macro with -D", file);
  else if (wanted[0])
    fail(&plan->stop, "%s has no kernel called %s; it has %s", file, wanted, text_string(&list));
  else
    fail(&plan->stop, "%s has %zu kernels; choose one with --entry: %s", file, names.count,
         text_string(&list));
  text_free(&list);
  return NULL;
}

static declared_kind kind_of(const parameter *found) {
  if (found->is_image || found->is_sampler)
    return found->is_image ? DECLARED_IMAGE : DECLARED_SAMPLER;
  return found->space == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? DECLARED_GLOBAL
         : found->space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? DECLARED_CONSTANT
         : found->space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? DECLARED_LOCAL
                                                          : DECLARED_VALUE;
}

static declared_argument describe_argument(cl_kernel kernel, cl_uint position,
                                           const parameter *found) {
  declared_argument argument = {.kind = kind_of(found),
                                .element = found->element,
                                .bytes = found->bytes,
                                .image = found->image_kind};
  snprintf(argument.name, sizeof argument.name, "%s", found->name);
  snprintf(argument.type, sizeof argument.type, "%s", found->type);
  cl_kernel_arg_type_qualifier qualifiers = 0;
  cl.GetKernelArgInfo(kernel, position, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers,
                      &qualifiers, NULL);
  argument.is_read = found->access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
  argument.is_written = found->is_image ? found->access != CL_KERNEL_ARG_ACCESS_READ_ONLY
                                        : argument.kind == DECLARED_GLOBAL &&
                                              !(qualifiers & CL_KERNEL_ARG_TYPE_CONST);
  return argument;
}

static void describe_kernel(execution *run, cl_kernel kernel, kernel_signature *signature) {
  failure *error = &run->job->stop;
  cl_device_id id = run->session->device->id;
  cl_uint count = 0;
  size_t limit = 0;
  if (!OPENCL(error, GetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL) ||
      !OPENCL(error, GetKernelWorkGroupInfo, kernel, id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
              sizeof signature->required_group, signature->required_group, NULL) ||
      !OPENCL(error, GetKernelWorkGroupInfo, kernel, id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit,
              &limit, NULL))
    return;
  signature->group_limit = limit;
  parameter *found = heap_allocate(count, sizeof *found);
  if (!parameters_read(run, kernel, found, count))
    fail(error, "this driver does not describe kernels' arguments; choose another with --device");
  for (cl_uint at = 0; at < count && !error->failed; at++)
    *APPEND(signature->arguments, signature->count) = describe_argument(kernel, at, &found[at]);
  free(found);
}

static void build_and_describe(execution *run, const char *wanted, kernel_signature *signature) {
  job *plan = run->job;
  cl_program program = plan->stop.failed
                           ? NULL
                           : kernels_build_from_source(run, 0, false, &run->build_log, &plan->stop);
  const char *entry = program ? choose_entry(plan, program, wanted) : NULL;
  if (!entry)
    return;
  snprintf(signature->entry, sizeof signature->entry, "%s", entry);
  cl_int status = CL_SUCCESS;
  cl_kernel kernel = cl.CreateKernel(program, entry, &status);
  if (!opencl_ok(status, "clCreateKernel", &plan->stop))
    return;
  describe_kernel(run, kernel, signature);
  cl.ReleaseKernel(kernel);
}

kernel_signature read_signature(const device *target, const bench_case *item, const char *entry) {
  kernel_signature signature = {.code = EXIT_NO_DEVICE};
  if (target->facts.version < 120) {
    fail(&signature.error, "a signature takes OpenCL 1.2 to read; choose another --device");
    return signature;
  }
  session open = {0};
  progress(STAGE_OPENING);
  if (session_open(&open, target, &signature.error)) {
    execution run = {&open, item,
                     .job = job_plan(item, &target->facts, &(knob_set){0}, (job_services){0})};
    build_and_describe(&run, entry, &signature);
    signature.error = run.job->stop;
    signature.code = signature.error.failed ? EXIT_BAD_INPUT : EXIT_FINE;
    execution_release(&run);
  }
  session_close(&open);
  return signature;
}
