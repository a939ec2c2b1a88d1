/* Calls the strategy of a buffer's mode, and waits for the queue where the host needs the data. */
#include "memory/memory.h"

#include <stdlib.h>
#include <string.h>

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

const char *memory_mode_refuses_commands(memory_mode mode, const device *target) {
  return strategies[mode]->refuses_commands ? strategies[mode]->refuses_commands(target) : NULL;
}

bool memory_mode_holds_images(memory_mode mode) {
  return strategies[mode]->holds_images;
}

bool buffer_allocate(device_buffer *buffer, memory_mode mode, const session *open, size_t bytes,
                     const image_spec *image, failure *error) {
  *buffer = (device_buffer){
      .strategy = strategies[mode], .session = open, .bytes = bytes, .image = *image};
  if (image_is_opaque(image))
    buffer->pitches = image_packed_pitches(image);
  if (!buffer->strategy->allocate(buffer, error))
    return false;
  if (image->format.kind != CLS_IMAGE_1D_BUFFER)
    return true;
  buffer->buffer_image = image_create(open, image, 0, NULL, buffer->object, error);
  return buffer->buffer_image != NULL;
}

size_t buffer_row_count(const device_buffer *buffer) {
  const image_spec *image = &buffer->image;
  return image_is_opaque(image) ? (size_t)(image->extents[1] * image->extents[2]) : 1;
}

size_t buffer_row_bytes(const device_buffer *buffer) {
  return buffer->opened.bytes / buffer_row_count(buffer);
}

void *buffer_row(const device_buffer *buffer, size_t row) {
  size_t height = row ? (size_t)buffer->image.extents[1] : 1;
  return (char *)buffer->view + row / height * buffer->pitches.slice +
         row % height * buffer->pitches.row;
}

static bool is_padded(const device_buffer *buffer) {
  size_t last = buffer_row_count(buffer) - 1;
  return buffer_row(buffer, last) != (char *)buffer->view + last * buffer_row_bytes(buffer);
}

void buffer_fill(const device_buffer *buffer, const void *data) {
  size_t rows = is_padded(buffer) ? buffer_row_count(buffer) : 1,
         bytes = buffer->opened.bytes / rows;
  for (size_t row = 0; row < rows; row++)
    memcpy(buffer_row(buffer, row), (const char *)data + row * bytes, bytes);
}

static void *pack(device_buffer *buffer, failure *error) {
  char *packed = buffer->packed = host_allocate(buffer->opened.bytes, error);
  size_t bytes = buffer_row_bytes(buffer);
  for (size_t row = 0; packed && !buffer->opened.writes && row < buffer_row_count(buffer); row++)
    memcpy(packed + row * bytes, buffer_row(buffer, row), bytes);
  return packed;
}

void *buffer_open(device_buffer *buffer, region part, failure *error) {
  buffer->opened = part;
  if (!buffer->strategy->open(buffer, error) ||
      (part.non_blocking && !OPENCL(error, Finish, buffer->session->queue)))
    return NULL;
  return !part.by_rows && is_padded(buffer) ? pack(buffer, error) : buffer->view;
}

bool buffer_close(device_buffer *buffer, failure *error) {
  if (buffer->packed && buffer->opened.writes)
    buffer_fill(buffer, buffer->packed);
  free(buffer->packed);
  buffer->packed = NULL;
  /* An unmap never blocks, and a blocking write promises only that its source can be reused. */
  bool closed = !buffer->strategy->close || (buffer->strategy->close(buffer, error) &&
                                             OPENCL(error, Finish, buffer->session->queue));
  buffer->view = NULL;
  return closed;
}

cl_mem buffer_kernel_object(const device_buffer *buffer) {
  return buffer->buffer_image ? buffer->buffer_image : buffer->object;
}

bool buffer_bind(const device_buffer *buffer, cl_kernel kernel, cl_uint position, failure *error) {
  if (buffer->strategy->bind)
    return buffer->strategy->bind(buffer, kernel, position, error);
  return OPENCL(error, SetKernelArg, kernel, position, sizeof(cl_mem),
                &(cl_mem){buffer_kernel_object(buffer)});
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
  if (buffer->buffer_image)
    cl.ReleaseMemObject(buffer->buffer_image);
  if (buffer->strategy && buffer->strategy->release)
    buffer->strategy->release(buffer);
  if (buffer->object)
    cl.ReleaseMemObject(buffer->object);
  free(buffer->host);
  *buffer = (device_buffer){0};
}
