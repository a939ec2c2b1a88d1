/* Opens and closes a device. */
#include "opencl/session.h"

#include "base/heap.h"
#include "base/pixels.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct second_session {
  device target;
  session open;
} second_session;

static bool create_queue(session *open, failure *error) {
  cl_int status = CL_SUCCESS;
  open->queue =
      cl.CreateCommandQueue(open->context, open->device->id, CL_QUEUE_PROFILING_ENABLE, &status);
  return opencl_ok(status, "clCreateCommandQueue", error);
}

bool session_open(session *open, const device *target, failure *error) {
  *open = (session){.device = target};
  cl_int status = CL_SUCCESS;
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                              (cl_context_properties)target->platform_id, 0};
  open->context = cl.CreateContext(properties, 1, &target->id, NULL, NULL, &status);
  return opencl_ok(status, "clCreateContext", error) && create_queue(open, error);
}

bool session_open_beside(session *open, session *owner, failure *error) {
  *open = (session){owner, owner->device, owner->context, .group_limit = owner->group_limit};
  return create_queue(open, error);
}

cl_sampler session_sampler(session *open, unsigned sampler, failure *error) {
  static const cl_addressing_mode edges[] = {CL_ADDRESS_NONE, CL_ADDRESS_CLAMP_TO_EDGE,
                                             CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT,
                                             CL_ADDRESS_MIRRORED_REPEAT};
  cl_int status = CL_SUCCESS;
  if (!open->samplers[sampler])
    open->samplers[sampler] = cl.CreateSampler(
        open->context, (sampler & CLS_SAMPLER_NORMALIZED) != 0, edges[sampler_edge(sampler)],
        sampler & CLS_SAMPLER_LINEAR ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status);
  return opencl_ok(status, "clCreateSampler", error) ? open->samplers[sampler] : NULL;
}

static bool is_named(const device *target, const char *wanted) {
  if (strcasecmp(wanted, "cpu") == 0)
    return target->facts.is_cpu;
  if (strcasecmp(wanted, "gpu") == 0)
    return target->is_gpu;
  if (!wanted[strspn(wanted, "0123456789")])
    return strtoull(wanted, NULL, 10) == target->index;
  return strcasestr(target->name, wanted) != NULL;
}

/* A driver that is installed twice lists its device twice, and a twin has the same faults. */
static bool are_same(const device *a, const device *b) {
  return strcmp(a->name, b->name) == 0 && strcmp(a->driver, b->driver) == 0 &&
         strcmp(a->platform, b->platform) == 0;
}

static bool find_other_device(const device *own, const char *wanted, device *found,
                              failure *error) {
  device_list all;
  bool is_found = false;
  devices_list_loaded(&all, error);
  for (size_t at = 0; at < all.count && !is_found; at++) {
    *found = all.items[at];
    is_found = is_named(found, wanted) && !are_same(found, own);
  }
  free(all.items);
  return is_found || fail(error,
                          is_named(own, wanted) ? "the only device that matches '%.100s' is the "
                                                  "one under test, which cannot check itself"
                                                : "no device matches '%.100s'",
                          wanted);
}

static void close_second(session *open) {
  if (open->second)
    session_close(&open->second->open);
  free(open->second);
  open->second = NULL;
}

session *session_on_other_device(session *open, const char *wanted, failure *error) {
  device target = {0};
  if (!find_other_device(open->device, wanted, &target, error))
    return NULL;
  if (open->second && open->second->target.id == target.id)
    return &open->second->open;
  close_second(open);
  open->second = heap_allocate(1, sizeof *open->second);
  open->second->target = target;
  if (session_open(&open->second->open, &open->second->target, error))
    return &open->second->open;
  close_second(open);
  return NULL;
}

void session_close(session *open) {
  close_second(open);
  for (size_t at = 0; at < CLS_LENGTH(open->samplers); at++)
    if (open->samplers[at])
      cl.ReleaseSampler(open->samplers[at]);
  for (size_t at = 0; at < KEPT_PROGRAMS; at++)
    if (open->programs[at].program)
      cl.ReleaseProgram(open->programs[at].program);
  if (open->queue)
    cl.ReleaseCommandQueue(open->queue);
  if (open->context && !open->owner)
    cl.ReleaseContext(open->context);
  *open = (session){0};
}
