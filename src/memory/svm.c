/* svm, svm-fine and svm-system: the host and the kernels share one pointer, kept in `state`. */
#include "memory/strategy.h"

static struct {
  __typeof__(clSVMAlloc) *allocate;
  __typeof__(clSVMFree) *free;
  __typeof__(clEnqueueSVMMap) *map;
  __typeof__(clEnqueueSVMUnmap) *unmap;
  __typeof__(clEnqueueSVMMemcpy) *copy;
  __typeof__(clSetKernelArgSVMPointer) *bind;
} svm;

static bool supports(const device *target, cl_device_svm_capabilities level) {
  cl_device_svm_capabilities levels = 0;
  return target->facts.version >= 200 && (svm.allocate = opencl_function(target, "clSVMAlloc")) &&
         (svm.free = opencl_function(target, "clSVMFree")) &&
         (svm.map = opencl_function(target, "clEnqueueSVMMap")) &&
         (svm.unmap = opencl_function(target, "clEnqueueSVMUnmap")) &&
         (svm.copy = opencl_function(target, "clEnqueueSVMMemcpy")) &&
         (svm.bind = opencl_function(target, "clSetKernelArgSVMPointer")) &&
         cl.GetDeviceInfo(target->id, CL_DEVICE_SVM_CAPABILITIES, sizeof levels, &levels, NULL) ==
             CL_SUCCESS &&
         (levels & level);
}

static bool allocate_with(device_buffer *buffer, cl_svm_mem_flags flags, failure *error) {
  buffer->state =
      svm.allocate(buffer->session->context, CL_MEM_READ_WRITE | flags, buffer->bytes, 0);
  return buffer->state || fail(error, "clSVMAlloc cannot allocate %zu bytes", buffer->bytes);
}

static void release(device_buffer *buffer) {
  if (buffer->state)
    svm.free(buffer->session->context, buffer->state);
}

static bool bind(const device_buffer *buffer, cl_kernel kernel, cl_uint position, failure *error) {
  return opencl_ok(svm.bind(kernel, position, buffer->state), "clSetKernelArgSVMPointer", error);
}

static bool copy(const device_buffer *from, const device_buffer *to, size_t bytes, cl_event *event,
                 failure *error) {
  return opencl_ok(
      svm.copy(from->session->queue, CL_FALSE, to->state, from->state, bytes, 0, NULL, event),
      "clEnqueueSVMMemcpy", error);
}

static const char *load_coarse(const device *target) {
  return supports(target, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER)
             ? NULL
             : "the device has no shared virtual memory";
}

static bool allocate_coarse(device_buffer *buffer, failure *error) {
  return allocate_with(buffer, 0, error);
}

/* Coarse-grained memory may be touched only while it is mapped: on Mali, other stores vanish. */
static bool map(device_buffer *buffer, failure *error) {
  region part = buffer->opened;
  cl_int status = svm.map(buffer->session->queue, !part.non_blocking, map_flags(buffer),
                          (char *)buffer->state + part.offset, part.bytes, 0, NULL, NULL);
  return opencl_ok(status, "clEnqueueSVMMap", error) && open_in_place(buffer, error);
}

static bool unmap(device_buffer *buffer, failure *error) {
  return opencl_ok(svm.unmap(buffer->session->queue, buffer->view, 0, NULL, NULL),
                   "clEnqueueSVMUnmap", error);
}

const memory_strategy svm_strategy = {.load = load_coarse,
                                      .allocate = allocate_coarse,
                                      .open = map,
                                      .close = unmap,
                                      .bind = bind,
                                      .copy = copy,
                                      .release = release};

static const char *load_fine(const device *target) {
  return supports(target, CL_DEVICE_SVM_FINE_GRAIN_BUFFER) ? NULL
                                                           : "the device has no fine-grained SVM";
}

static bool allocate_fine(device_buffer *buffer, failure *error) {
  return allocate_with(buffer, CL_MEM_SVM_FINE_GRAIN_BUFFER, error);
}

const memory_strategy svm_fine_strategy = {.load = load_fine,
                                           .allocate = allocate_fine,
                                           .open = open_in_place,
                                           .bind = bind,
                                           .copy = copy,
                                           .release = release};

static const char *load_system(const device *target) {
  return supports(target, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) ? NULL : "the device has no system SVM";
}

static bool allocate_system(device_buffer *buffer, failure *error) {
  buffer->state = buffer->host = host_allocate(buffer->bytes, error);
  return buffer->host != NULL;
}

const memory_strategy svm_system_strategy = {.load = load_system,
                                             .allocate = allocate_system,
                                             .open = open_in_place,
                                             .bind = bind,
                                             .copy = copy};
