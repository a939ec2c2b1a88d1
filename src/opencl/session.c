/* Opens and closes a device. */
#include "opencl/session.h"

bool session_open(session *open, const device *target, failure *error) {
  *open = (session){.device = target};
  cl_int status = CL_SUCCESS;
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                              (cl_context_properties)target->platform_id, 0};
  open->context = cl.CreateContext(properties, 1, &target->id, NULL, NULL, &status);
  if (!opencl_ok(status, "clCreateContext", error))
    return false;
  open->queue =
      cl.CreateCommandQueue(open->context, target->id, CL_QUEUE_PROFILING_ENABLE, &status);
  return opencl_ok(status, "clCreateCommandQueue", error);
}

void session_close(session *open) {
  for (size_t at = 0; at < KEPT_PROGRAMS; at++)
    if (open->programs[at].program)
      cl.ReleaseProgram(open->programs[at].program);
  if (open->queue)
    cl.ReleaseCommandQueue(open->queue);
  if (open->context)
    cl.ReleaseContext(open->context);
  *open = (session){0};
}
