/* Steps that several memory modes share. */
#include "memory/strategy.h"

#include <stdlib.h>
#include <unistd.h>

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

bool allocate_object(device_buffer *buffer, cl_mem_flags flags, void *host, failure *error) {
  if (!image_is_opaque(&buffer->image))
    return create_object(buffer, flags, host, &buffer->object, error);
  buffer->object = image_create(buffer->session, &buffer->image, flags, host, NULL, error);
  return buffer->object != NULL;
}

bool allocate_plain(device_buffer *buffer, failure *error) {
  return allocate_object(buffer, 0, NULL, error);
}

static void CL_CALLBACK free_array(cl_mem object, void *array) {
  (void)object;
  free(array);
}

void free_host_with_object(device_buffer *buffer) {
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
