/* map, uma and hostptr: the host maps the buffer and works in place. They differ in who allocates.
   The address may change from one map to the next, so it is never kept. */
#include "memory/strategy.h"

static bool map(device_buffer *buffer, failure *error) {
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

static bool unmap(device_buffer *buffer, failure *error) {
  return OPENCL(error, EnqueueUnmapMemObject, buffer->session->queue, buffer->object, buffer->view,
                0, NULL, NULL);
}

static bool allocate_uma(device_buffer *buffer, failure *error) {
  return allocate_object(buffer, CL_MEM_ALLOC_HOST_PTR, NULL, error);
}

static bool allocate_hostptr(device_buffer *buffer, failure *error) {
  buffer->host = host_allocate(buffer->bytes, error);
  return buffer->host && allocate_object(buffer, CL_MEM_USE_HOST_PTR, buffer->host, error);
}

const memory_strategy map_strategy = {
    .allocate = allocate_plain, .open = map, .close = unmap, .holds_images = true};

const memory_strategy uma_strategy = {
    .allocate = allocate_uma, .open = map, .close = unmap, .holds_images = true};

const memory_strategy hostptr_strategy = {.allocate = allocate_hostptr,
                                          .open = map,
                                          .close = unmap,
                                          .release = free_host_with_object,
                                          .holds_images = true};
