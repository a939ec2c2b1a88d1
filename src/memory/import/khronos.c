/* Khronos's cl_khr_external_memory. Commands may use an object only while OpenCL has acquired it,
   and the host only while it has not. So it stays acquired, except while the host has it open. */
#include "memory/import/external.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* CL_EXTERNAL_MEMORY_HANDLE_ANDROID_HARDWARE_BUFFER_KHR is provisional, so most headers lack it. */
static const cl_external_memory_handle_type_khr handle_types[EXTERNAL_KIND_COUNT] = {
    [DMA_BUF] = CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR, [HARDWARE_BUFFER] = 0x2070};

static struct {
  __typeof__(clCreateBufferWithProperties) *create;
  __typeof__(clEnqueueAcquireExternalMemObjectsKHR) *acquire;
  __typeof__(clEnqueueReleaseExternalMemObjectsKHR) *release;
} external;

static bool imports_type(const device *target, cl_external_memory_handle_type_khr wanted) {
  cl_external_memory_handle_type_khr types[64] = {0};
  cl.GetDeviceInfo(target->id, CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR, sizeof types,
                   types, NULL);
  for (size_t at = 0; at < CLS_LENGTH(types); at++)
    if (types[at] == wanted)
      return true;
  return false;
}

static bool load(const device *target, external_kind kind) {
  return target->facts.version >= 300 && imports_type(target, handle_types[kind]) &&
         (external.create = opencl_function(target, "clCreateBufferWithProperties")) &&
         (external.acquire = opencl_function(target, "clEnqueueAcquireExternalMemObjectsKHR")) &&
         (external.release = opencl_function(target, "clEnqueueReleaseExternalMemObjectsKHR"));
}

static bool acquire(device_buffer *buffer, failure *error) {
  external_memory *memory = buffer->state;
  cl_int status = external.acquire(buffer->session->queue, 1, &buffer->object, 0, NULL, NULL);
  memory->is_acquired = opencl_ok(status, "clEnqueueAcquireExternalMemObjectsKHR", error);
  return memory->is_acquired;
}

static bool release_and_wait(device_buffer *buffer, failure *error) {
  external_memory *memory = buffer->state;
  memory->is_acquired = false;
  cl_int status = external.release(buffer->session->queue, 1, &buffer->object, 0, NULL, NULL);
  return opencl_ok(status, "clEnqueueReleaseExternalMemObjectsKHR", error) &&
         OPENCL(error, Finish, buffer->session->queue);
}

static bool create(device_buffer *buffer, cl_mem_properties handle, size_t bytes, failure *error) {
  const external_memory *memory = buffer->state;
  const cl_mem_properties properties[] = {handle_types[memory->kind], handle, 0};
  cl_int status = CL_SUCCESS;
  buffer->object = external.create(buffer->session->context, properties, CL_MEM_READ_WRITE, bytes,
                                   NULL, &status);
  return opencl_ok(status, "clCreateBufferWithProperties", error);
}

/* An import that succeeds takes over the descriptor, and the host still needs one of its own. */
static bool create_from_dma_buf(device_buffer *buffer, int descriptor, failure *error) {
  int given = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  if (given < 0)
    return fail(error, "cannot duplicate a dma-buf's descriptor: %s", strerror(errno));
  if (create(buffer, (cl_mem_properties)given, buffer->bytes, error))
    return true;
  close(given);
  return false;
}

static bool import(device_buffer *buffer, failure *error) {
  enum { WHOLE_HARDWARE_BUFFER = 0 };
  const external_memory *memory = buffer->state;
  bool is_created = memory->kind == DMA_BUF
                        ? create_from_dma_buf(buffer, memory->descriptor, error)
                        : create(buffer, (uintptr_t)memory->handle, WHOLE_HARDWARE_BUFFER, error);
  return is_created && acquire(buffer, error);
}

static void release_if_acquired(device_buffer *buffer) {
  const external_memory *memory = buffer->state;
  if (memory->is_acquired)
    release_and_wait(buffer, &(failure){0});
}

const importer khronos_importer = {.load = load,
                                   .import = import,
                                   .to_host = release_and_wait,
                                   .to_device = acquire,
                                   .release = release_if_acquired};
