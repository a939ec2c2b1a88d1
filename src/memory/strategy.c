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

bool map_object(device_buffer *buffer, failure *error) {
  region part = buffer->opened;
  if (image_is_opaque(&buffer->image)) {
    buffer->view = image_map(buffer->session, &buffer->image, buffer->object, map_flags(buffer),
                             !part.non_blocking, &buffer->pitches, error);
    return buffer->view != NULL;
  }
  cl_int status = CL_SUCCESS;
  buffer->view =
      cl.EnqueueMapBuffer(buffer->session->queue, buffer->object, !part.non_blocking,
                          map_flags(buffer), part.offset, part.bytes, 0, NULL, NULL, &status);
  return opencl_ok(status, "clEnqueueMapBuffer", error) &&
         (buffer->view || fail(error, "clEnqueueMapBuffer gave no address"));
}

bool unmap_object(device_buffer *buffer, failure *error) {
  return OPENCL(error, EnqueueUnmapMemObject, buffer->session->queue, buffer->object, buffer->view,
                0, NULL, NULL);
}

bool read_if_needed(device_buffer *buffer, failure *error) {
  void *view = (char *)buffer->host + buffer->opened.offset;
  if (!buffer->opened.writes && !buffer->strategy->transfer(buffer, view, error))
    return false;
  buffer->view = view;
  return true;
}

bool write_if_needed(device_buffer *buffer, failure *error) {
  return !buffer->opened.writes || buffer->strategy->transfer(buffer, buffer->view, error);
}

bool open_in_place(device_buffer *buffer, failure *error) {
  (void)error;
  buffer->view = (char *)buffer->state + buffer->opened.offset;
  return true;
}
