/* usm-host, usm-shared and usm-device: Intel's unified shared memory. Kernels are given a pointer,
   kept in `state`. The host works on the first two in place, and reaches the last by copies. */
#include "memory/strategy.h"

#define EXTENSION "cl_intel_unified_shared_memory"

static struct {
  __typeof__(clHostMemAllocINTEL) *allocate_host;
  __typeof__(clSharedMemAllocINTEL) *allocate_shared;
  __typeof__(clDeviceMemAllocINTEL) *allocate_device;
  __typeof__(clMemBlockingFreeINTEL) *free;
  __typeof__(clEnqueueMemcpyINTEL) *copy;
  __typeof__(clSetKernelArgMemPointerINTEL) *bind;
} usm;

/* A device may have the extension, and yet lack the kind of memory that `query` asks about. */
static const char *load(const device *target, cl_device_info query, const char *lack_of_kind) {
  if (!device_has_extension(target, EXTENSION) ||
      !(usm.allocate_host = opencl_function(target, "clHostMemAllocINTEL")) ||
      !(usm.allocate_shared = opencl_function(target, "clSharedMemAllocINTEL")) ||
      !(usm.allocate_device = opencl_function(target, "clDeviceMemAllocINTEL")) ||
      !(usm.free = opencl_function(target, "clMemBlockingFreeINTEL")) ||
      !(usm.copy = opencl_function(target, "clEnqueueMemcpyINTEL")) ||
      !(usm.bind = opencl_function(target, "clSetKernelArgMemPointerINTEL")))
    return "the device lacks " EXTENSION;
  cl_bitfield capabilities = 0;
  cl.GetDeviceInfo(target->id, query, sizeof capabilities, &capabilities, NULL);
  return capabilities & CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL ? NULL : lack_of_kind;
}

static bool bind(const device_buffer *buffer, cl_kernel kernel, cl_uint position, failure *error) {
  return opencl_ok(usm.bind(kernel, position, buffer->state), "clSetKernelArgMemPointerINTEL",
                   error);
}

static bool copy(const device_buffer *from, const device_buffer *to, size_t bytes, cl_event *event,
                 failure *error) {
  return opencl_ok(
      usm.copy(from->session->queue, CL_FALSE, to->state, from->state, bytes, 0, NULL, event),
      "clEnqueueMemcpyINTEL", error);
}

static void release(device_buffer *buffer) {
  if (buffer->state)
    usm.free(buffer->session->context, buffer->state);
}

/* The driver's own choice: it refuses more than its largest data type needs, such as a page. */
enum { DEFAULT_ALIGNMENT = 0 };

static const char *load_host(const device *target) {
  return load(target, CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL,
              "the device has " EXTENSION ", but no host allocations");
}

static bool allocate_host(device_buffer *buffer, failure *error) {
  cl_int status = CL_SUCCESS;
  buffer->state =
      usm.allocate_host(buffer->session->context, NULL, buffer->bytes, DEFAULT_ALIGNMENT, &status);
  return opencl_ok(status, "clHostMemAllocINTEL", error);
}

const memory_strategy usm_host_strategy = {.load = load_host,
                                           .allocate = allocate_host,
                                           .open = open_in_place,
                                           .bind = bind,
                                           .copy = copy,
                                           .release = release};

static const char *load_shared(const device *target) {
  return load(target, CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL,
              "the device has " EXTENSION ", but no shared allocations");
}

static bool allocate_shared(device_buffer *buffer, failure *error) {
  const session *open = buffer->session;
  cl_int status = CL_SUCCESS;
  buffer->state = usm.allocate_shared(open->context, open->device->id, NULL, buffer->bytes,
                                      DEFAULT_ALIGNMENT, &status);
  return opencl_ok(status, "clSharedMemAllocINTEL", error);
}

const memory_strategy usm_shared_strategy = {.load = load_shared,
                                             .allocate = allocate_shared,
                                             .open = open_in_place,
                                             .bind = bind,
                                             .copy = copy,
                                             .release = release};

static const char *load_device(const device *target) {
  return load(target, CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL,
              "the device has " EXTENSION ", but no device allocations");
}

static bool allocate_device(device_buffer *buffer, failure *error) {
  const session *open = buffer->session;
  cl_int status = CL_SUCCESS;
  buffer->host = host_allocate(buffer->bytes, error);
  if (!buffer->host)
    return false;
  buffer->state = usm.allocate_device(open->context, open->device->id, NULL, buffer->bytes,
                                      DEFAULT_ALIGNMENT, &status);
  return opencl_ok(status, "clDeviceMemAllocINTEL", error);
}

static bool transfer(device_buffer *buffer, void *view, failure *error) {
  region part = buffer->opened;
  void *on_device = (char *)buffer->state + part.offset;
  cl_int status =
      usm.copy(buffer->session->queue, !part.non_blocking, part.writes ? on_device : view,
               part.writes ? view : on_device, part.bytes, 0, NULL, NULL);
  return opencl_ok(status, "clEnqueueMemcpyINTEL", error);
}

const memory_strategy usm_device_strategy = {.load = load_device,
                                             .allocate = allocate_device,
                                             .open = read_if_needed,
                                             .close = write_if_needed,
                                             .transfer = transfer,
                                             .bind = bind,
                                             .copy = copy,
                                             .release = release};
