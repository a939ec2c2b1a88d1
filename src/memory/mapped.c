/* map, uma and hostptr: the host maps the buffer and works in place. They differ in who allocates.
   The address may change from one map to the next, so it is never kept. */
#include "memory/strategy.h"

static bool allocate_uma(device_buffer *buffer, failure *error) {
  return allocate_object(buffer, CL_MEM_ALLOC_HOST_PTR, NULL, error);
}

static bool allocate_hostptr(device_buffer *buffer, failure *error) {
  buffer->host = host_allocate(buffer->bytes, error);
  return buffer->host && allocate_object(buffer, CL_MEM_USE_HOST_PTR, buffer->host, error);
}

const memory_strategy map_strategy = {
    .allocate = allocate_plain, .open = map_object, .close = unmap_object, .holds_images = true};

const memory_strategy uma_strategy = {
    .allocate = allocate_uma, .open = map_object, .close = unmap_object, .holds_images = true};

const memory_strategy hostptr_strategy = {.allocate = allocate_hostptr,
                                          .open = map_object,
                                          .close = unmap_object,
                                          .release = free_host_with_object,
                                          .holds_images = true};
