/* copy and pinned: the host works on an array of its own, and commands copy it. The device's buffer
   takes no host-pointer flag, since the driver could then leave it in host memory. */
#include "memory/strategy.h"

static bool transfer(device_buffer *buffer, void *view, failure *error) {
  region part = buffer->opened;
  if (image_is_opaque(&buffer->image))
    return image_transfer(buffer->session, &buffer->image, buffer->object, part.writes,
                          !part.non_blocking, view, error);
  if (part.writes)
    return OPENCL(error, EnqueueWriteBuffer, buffer->session->queue, buffer->object,
                  !part.non_blocking, part.offset, part.bytes, view, 0, NULL, NULL);
  return OPENCL(error, EnqueueReadBuffer, buffer->session->queue, buffer->object,
                !part.non_blocking, part.offset, part.bytes, view, 0, NULL, NULL);
}

static bool allocate_copy(device_buffer *buffer, failure *error) {
  buffer->host = host_allocate(buffer->bytes, error);
  return buffer->host && allocate_plain(buffer, error);
}

const memory_strategy copy_strategy = {.allocate = allocate_copy,
                                       .open = read_if_needed,
                                       .close = write_if_needed,
                                       .transfer = transfer,
                                       .holds_images = true};

/* The host's array is a staging buffer, kept in `state`, that stays mapped. */
static bool allocate_pinned(device_buffer *buffer, failure *error) {
  cl_mem staging = NULL;
  if (!create_object(buffer, CL_MEM_ALLOC_HOST_PTR, NULL, &staging, error))
    return false;
  buffer->state = staging;
  cl_int status = CL_SUCCESS;
  buffer->host =
      cl.EnqueueMapBuffer(buffer->session->queue, staging, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                          buffer->bytes, 0, NULL, NULL, &status);
  return opencl_ok(status, "clEnqueueMapBuffer", error) && allocate_plain(buffer, error);
}

static void release_pinned(device_buffer *buffer) {
  if (buffer->host) {
    cl.EnqueueUnmapMemObject(buffer->session->queue, buffer->state, buffer->host, 0, NULL, NULL);
    cl.Finish(buffer->session->queue);
    buffer->host = NULL;
  }
  if (buffer->state)
    cl.ReleaseMemObject(buffer->state);
}

const memory_strategy pinned_strategy = {.allocate = allocate_pinned,
                                         .open = read_if_needed,
                                         .close = write_if_needed,
                                         .transfer = transfer,
                                         .release = release_pinned,
                                         .holds_images = true};
