/* svm, svm-fine and svm-system: host and kernels share one pointer. */
#include "memory/strategies.h"

static bool allocate_with(device_buffer *buffer, cl_svm_mem_flags flags, failure *error) {
  buffer->shared =
      cl.SVMAlloc(buffer->session->context, CL_MEM_READ_WRITE | flags, buffer->bytes, 0);
  return buffer->shared || fail(error, "clSVMAlloc cannot allocate %zu bytes", buffer->bytes);
}

static void release(device_buffer *buffer) {
  if (buffer->shared)
    cl.SVMFree(buffer->session->context, buffer->shared);
}

static bool point_at(device_buffer *buffer, failure *error) {
  (void)error;
  buffer->view = (char *)buffer->shared + buffer->opened.offset;
  return true;
}

static bool allocate_coarse(device_buffer *buffer, failure *error) {
  return allocate_with(buffer, 0, error);
}

/* Coarse memory may be touched only while mapped: on Mali, other stores vanish. */
static bool map(device_buffer *buffer, failure *error) {
  region part = buffer->opened;
  return OPENCL(error, EnqueueSVMMap, buffer->session->queue, !part.non_blocking, map_flags(buffer),
                (char *)buffer->shared + part.offset, part.bytes, 0, NULL, NULL) &&
         point_at(buffer, error);
}

static bool unmap(device_buffer *buffer, failure *error) {
  return OPENCL(error, EnqueueSVMUnmap, buffer->session->queue, buffer->view, 0, NULL, NULL);
}

const memory_strategy svm_strategy = {.svm_needed = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER,
                                      .when_missing = "the device has no shared virtual memory",
                                      .is_in_place = true,
                                      .allocate = allocate_coarse,
                                      .open = map,
                                      .close = unmap,
                                      .release = release};

static bool allocate_fine(device_buffer *buffer, failure *error) {
  return allocate_with(buffer, CL_MEM_SVM_FINE_GRAIN_BUFFER, error);
}

const memory_strategy svm_fine_strategy = {.svm_needed = CL_DEVICE_SVM_FINE_GRAIN_BUFFER,
                                           .when_missing = "the device has no fine-grained SVM",
                                           .is_in_place = true,
                                           .allocate = allocate_fine,
                                           .open = point_at,
                                           .release = release};

static bool allocate_system(device_buffer *buffer, failure *error) {
  buffer->shared = buffer->host = host_allocate(buffer->bytes, error);
  return buffer->host != NULL;
}

const memory_strategy svm_system_strategy = {.svm_needed = CL_DEVICE_SVM_FINE_GRAIN_SYSTEM,
                                             .when_missing = "the device has no system SVM",
                                             .is_in_place = true,
                                             .allocate = allocate_system,
                                             .open = point_at};
