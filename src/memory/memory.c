/* What all memory modes do alike. */
#include "memory/strategies.h"

#include <stdlib.h>
#include <unistd.h>

const memory_strategy *memory_strategy_of(memory_mode mode) {
  static const memory_strategy *const strategies[MODE_COUNT] = {
      [MODE_COPY] = &copy_strategy,         [MODE_PINNED] = &pinned_strategy,
      [MODE_MAP] = &map_strategy,           [MODE_UMA] = &uma_strategy,
      [MODE_HOSTPTR] = &hostptr_strategy,   [MODE_SVM] = &svm_strategy,
      [MODE_SVM_FINE] = &svm_fine_strategy, [MODE_SVM_SYSTEM] = &svm_system_strategy};
  return strategies[mode];
}

const char *memory_mode_missing(memory_mode mode, const device *target) {
  const memory_strategy *strategy = memory_strategy_of(mode);
  return strategy->svm_needed & ~target->svm_capabilities ? strategy->when_missing : NULL;
}

void *host_allocate(size_t bytes, failure *error) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  void *memory = NULL;
  if (bytes > SIZE_MAX - page || posix_memalign(&memory, page, (bytes + page - 1) / page * page))
    fail(error, "the host cannot allocate %zu bytes", bytes);
  return memory;
}

bool create_object(const device_buffer *buffer, cl_mem_flags flags, void *host, cl_mem *object,
                   failure *error) {
  cl_int status = CL_SUCCESS;
  *object = cl.CreateBuffer(buffer->session->context, CL_MEM_READ_WRITE | flags, buffer->bytes,
                            host, &status);
  return opencl_ok(status, "clCreateBuffer", error);
}

bool allocate_plain(device_buffer *buffer, failure *error) {
  return create_object(buffer, 0, NULL, &buffer->object, error);
}

static void CL_CALLBACK free_array(cl_mem object, void *array) {
  (void)object;
  free(array);
}

void release_lent_array(device_buffer *buffer) {
  if (buffer->object && buffer->host && cl.SetMemObjectDestructorCallback &&
      cl.SetMemObjectDestructorCallback(buffer->object, free_array, buffer->host) == CL_SUCCESS)
    buffer->host = NULL;
}

cl_map_flags map_flags(const device_buffer *buffer) {
  if (!buffer->opened.writes)
    return CL_MAP_READ;
  bool can_invalidate = buffer->session->device->facts.version >= 120;
  return can_invalidate ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_WRITE;
}

bool buffer_allocate(device_buffer *buffer, memory_mode mode, const session *open, size_t bytes,
                     failure *error) {
  *buffer = (device_buffer){.strategy = memory_strategy_of(mode), .session = open, .bytes = bytes};
  return buffer->strategy->allocate(buffer, error);
}

void *buffer_open(device_buffer *buffer, region part, failure *error) {
  buffer->opened = part;
  bool opened = buffer->strategy->open(buffer, error) &&
                (!part.non_blocking || OPENCL(error, Finish, buffer->session->queue));
  return opened ? buffer->view : NULL;
}

bool buffer_close(device_buffer *buffer, failure *error) {
  /* An unmap never blocks, and a blocking write promises only that its source can be reused. */
  bool closed = !buffer->strategy->close || (buffer->strategy->close(buffer, error) &&
                                             OPENCL(error, Finish, buffer->session->queue));
  buffer->view = NULL;
  return closed;
}

bool buffer_bind(const device_buffer *buffer, cl_kernel kernel, cl_uint position, failure *error) {
  if (buffer->shared)
    return OPENCL(error, SetKernelArgSVMPointer, kernel, position, buffer->shared);
  return OPENCL(error, SetKernelArg, kernel, position, sizeof(cl_mem), &buffer->object);
}

bool buffer_copy(const device_buffer *from, const device_buffer *to, size_t bytes, cl_event *event,
                 failure *error) {
  cl_command_queue queue = from->session->queue;
  if (from->shared)
    return OPENCL(error, EnqueueSVMMemcpy, queue, CL_FALSE, to->shared, from->shared, bytes, 0,
                  NULL, event);
  return OPENCL(error, EnqueueCopyBuffer, queue, from->object, to->object, 0, 0, bytes, 0, NULL,
                event);
}

void buffer_release(device_buffer *buffer) {
  if (buffer->view)
    buffer_close(buffer, &(failure){0});
  if (buffer->strategy && buffer->strategy->release)
    buffer->strategy->release(buffer);
  if (buffer->object)
    cl.ReleaseMemObject(buffer->object);
  free(buffer->host);
  *buffer = (device_buffer){0};
}
