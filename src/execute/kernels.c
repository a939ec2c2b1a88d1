/* Each launch has a kernel object of its own, so that no argument is set while the clock runs. */
#include "execute/kernels.h"

#include "base/clock.h"
#include "base/elements.h"
#include "base/progress.h"
#include "execute/enqueue.h"
#include "execute/signature.h"
#include "opencl/program.h"

#include <inttypes.h>
#include <stdlib.h>

bool kernels_try_build(void *context, const char *file, const char *options) {
  const execution *run = context;
  progress(STAGE_COMPILING);
  bool builds = program_builds(run->session, (program_recipe){file, NULL, options, false});
  progress(STAGE_HOST);
  return builds;
}

static bool checks_arguments(const execution *run, const planned_program *program) {
  return !run->has_run_before && program_describes_arguments(text_string(&program->options));
}

void kernels_add_options(text *options, const job *plan, const planned_program *program) {
  text_add(options, text_string(&program->options));
  if (job_has_wide_indices(plan))
    text_add(options, " -DWIDE_INDEX");
  if (plan->item->settings.build_options[0] && !plan->stage_count) /* stages add their own */
    text_format(options, " %s", plan->item->settings.build_options);
}

static cl_program build(execution *run, const planned_program *wanted) {
  text options = {0};
  kernels_add_options(&options, run->job, wanted);
  progress(STAGE_COMPILING);
  double start = clock_seconds();
  text_clear(&run->build_log);
  cl_program program =
      program_build(run->session,
                    (program_recipe){wanted->name, wanted->source, text_string(&options),
                                     checks_arguments(run, wanted)},
                    &run->build_log, &run->job->stop);
  run->build_seconds += clock_seconds() - start;
  text_free(&options);
  return program;
}

cl_program kernels_build_from_source(execution *run, size_t index, bool warns, text *log,
                                     failure *error) {
  static const char no_warnings[] = "-w "; /* a plan's options start with it */
  const planned_program *wanted = &run->job->programs[index];
  text all = {0};
  kernels_add_options(&all, run->job, wanted);
  const char *options = text_string(&all);
  if (warns && strncmp(options, no_warnings, strlen(no_warnings)) == 0)
    options += strlen(no_warnings);
  progress(STAGE_COMPILING);
  cl_program program = program_build_quietly(
      run->session, (program_recipe){wanted->name, wanted->source, options, true}, log, error);
  if (program)
    program_add_log(log, run->session, program);
  text_free(&all);
  return program;
}

static bool fail_unknown_kernel(cl_program program, const char *entry, failure *error) {
  char names[1024] = "";
  cl.GetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names - 1, names, NULL);
  for (char *separator = names; (separator = strchr(separator, ';')) != NULL;)
    *separator = ' ';
  return fail(error, "there is no kernel called %s%s%s", entry, names[0] ? "; the source has " : "",
              names);
}

/* A kernel with reqd_work_group_size runs in groups of that size only, and before OpenCL 2.0 the
   launch must state it. */
static bool use_required_group(execution *run, cl_kernel kernel, cls_kernel_call *call) {
  failure *error = &run->job->stop;
  size_t required[3] = {0};
  if (!OPENCL(error, GetKernelWorkGroupInfo, kernel, run->session->device->id,
              CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required, NULL))
    return false;
  bool is_given = call->range.group[0];
  for (size_t axis = 0; required[0] && axis < 3; axis++) {
    uint64_t stated = cls_max(1, (is_given ? call->range.group : call->range.global)[axis]);
    if (is_given ? stated != required[axis] : stated % required[axis] != 0)
      return fail(
          error,
          "kernel %s requires groups of %zux%zux%zu, but in dimension %zu %s is %" PRIu64 "%s",
          call->entry, required[0], required[1], required[2], axis, is_given ? "local" : "global",
          stated, is_given ? "" : ", which is no multiple of that");
    call->range.group[axis] = required[axis];
  }
  return true;
}

/* NVIDIA's driver reports a limit of 256 for every kernel, even for one with a larger
   reqd_work_group_size, which its compiler has made fit. */
static bool understates_limit(execution *run, cl_kernel kernel) {
  size_t required[3] = {0};
  return cls_has_extension(&run->job->public, "cl_nv_device_attribute_query") &&
         OPENCL(&run->job->stop, GetKernelWorkGroupInfo, kernel, run->session->device->id,
                CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required, NULL) &&
         required[0];
}

static bool create(execution *run, cl_program program, size_t launch, uint64_t *group_limit) {
  cls_kernel_call *call = &run->job->launches[launch].call;
  failure *error = &run->job->stop;
  cl_int status = CL_SUCCESS;
  cl_kernel kernel = run->kernels[launch] = cl.CreateKernel(program, call->entry, &status);
  if (status == CL_INVALID_KERNEL_NAME)
    return fail_unknown_kernel(program, call->entry, error);
  size_t limit = 0;
  const planned_program *source = &run->job->programs[run->job->launches[launch].program];
  if (!opencl_ok(status, "clCreateKernel", error) ||
      !signature_check(run, kernel, call, checks_arguments(run, source)) ||
      !use_required_group(run, kernel, call) ||
      !OPENCL(error, GetKernelWorkGroupInfo, kernel, run->session->device->id,
              CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL))
    return false;
  if (group_items(&call->range) > limit && !understates_limit(run, kernel))
    *group_limit = cls_min(*group_limit, limit);
  return true;
}

bool kernels_create(execution *run, uint64_t *group_limit) {
  const job *plan = run->job;
  run->kernels = heap_allocate(plan->launch_count, sizeof(cl_kernel));
  cl_program program = NULL;
  size_t built = SIZE_MAX;
  for (size_t at = 0; at < plan->launch_count; at++) {
    const planned_launch *launch = &plan->launches[at];
    if (!launch->call.entry)
      continue;
    if (built != launch->program)
      program = build(run, &plan->programs[built = launch->program]);
    if (!program || !create(run, program, at, group_limit))
      return false;
  }
  return true;
}

cls_argument kernels_resolve_argument(const job *plan, cls_argument given) {
  if (given.kind == CLS_ARGUMENT_INDEX)
    return cls_arg_scalar(job_has_wide_indices(plan) ? CLS_UINT64 : CLS_UINT32, given.value);
  if (given.kind == CLS_ARGUMENT_COEFFICIENT)
    return cls_arg_scalar(cls_arithmetic_type(plan->public.precision),
                          cls_coefficient(&plan->public, given.value));
  return given;
}

static bool bind_argument(execution *run, cl_kernel kernel, cl_uint position, cls_argument given) {
  job *plan = run->job;
  if (given.kind == CLS_ARGUMENT_BUFFER)
    return buffer_bind(&run->buffers[job_buffer(plan, given.buffer) - plan->buffers].memory, kernel,
                       position, &plan->stop);
  if (given.kind == CLS_ARGUMENT_LOCAL)
    return OPENCL(&plan->stop, SetKernelArg, kernel, position, (size_t)given.value, NULL);
  if (given.kind == CLS_ARGUMENT_BYTES)
    return OPENCL(&plan->stop, SetKernelArg, kernel, position, (size_t)given.value, given.buffer);
  if (given.kind == CLS_ARGUMENT_NULL)
    return OPENCL(&plan->stop, SetKernelArg, kernel, position, sizeof(cl_mem), &(cl_mem){NULL});
  if (given.kind == CLS_ARGUMENT_SAMPLER) {
    cl_sampler sampler = session_sampler(run->session, (unsigned)given.value, &plan->stop);
    return sampler &&
           OPENCL(&plan->stop, SetKernelArg, kernel, position, sizeof(cl_sampler), &sampler);
  }
  given = kernels_resolve_argument(plan, given);
  uint64_t bytes = 0;
  elements_store(given.type, &bytes, 0, 1, &given.value);
  return OPENCL(&plan->stop, SetKernelArg, kernel, position, cls_type_bytes(given.type), &bytes);
}

static bool name_failed_argument(failure *error, const cls_kernel_call *call, cl_uint position) {
  failure cause = *error;
  error->failed = false;
  return fail(error, "argument %u of kernel %s: %s", position + 1, call->entry, cause.message);
}

bool kernels_bind(execution *run) {
  progress(STAGE_RUNNING);
  for (size_t launch = 0; launch < run->job->launch_count; launch++) {
    const cls_kernel_call *call = &run->job->launches[launch].call;
    for (cl_uint at = 0; at < call->argument_count; at++)
      if (!bind_argument(run, run->kernels[launch], at, call->arguments[at]))
        return name_failed_argument(&run->job->stop, call, at);
  }
  return true;
}

void kernels_release(execution *run) {
  for (size_t at = 0; run->kernels && at < run->job->launch_count; at++)
    if (run->kernels[at])
      cl.ReleaseKernel(run->kernels[at]);
  free(run->kernels);
  run->kernels = NULL;
}
