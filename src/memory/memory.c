/* Calls the strategy of a buffer's mode, and waits for the queue where the host needs the data. */
#include "memory/memory.h"

#include <stdlib.h>

#define DECLARE(constant, name, strategy, is_in_place) extern const memory_strategy strategy;
EACH_MEMORY_MODE(DECLARE)

#define ADDRESS(constant, name, strategy, is_in_place) &strategy,
static const memory_strategy *const strategies[MODE_COUNT] = {EACH_MEMORY_MODE(ADDRESS)};

const char *memory_mode_missing(memory_mode mode, const device *target) {
  return strategies[mode]->load ? strategies[mode]->load(target) : NULL;
}

bool memory_mode_has_objects(memory_mode mode) {
  return strategies[mode]->bind == NULL;
}

cl_mem_flags memory_mode_image_flags(memory_mode mode) {
  return strategies[mode]->image_flags;
}

bool buffer_allocate(device_buffer *buffer, memory_mode mode, const session *open, size_t bytes,
                     failure *error) {
  *buffer = (device_buffer){.strategy = strategies[mode], .session = open, .bytes = bytes};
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
  if (buffer->strategy->bind)
    return buffer->strategy->bind(buffer, kernel, position, error);
  return OPENCL(error, SetKernelArg, kernel, position, sizeof(cl_mem), &buffer->object);
}

bool buffer_copy(const device_buffer *from, const device_buffer *to, size_t bytes, cl_event *event,
                 failure *error) {
  if (from->strategy->copy)
    return from->strategy->copy(from, to, bytes, event, error);
  return OPENCL(error, EnqueueCopyBuffer, from->session->queue, from->object, to->object, 0, 0,
                bytes, 0, NULL, event);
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
