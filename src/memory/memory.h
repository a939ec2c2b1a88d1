/* Buffers in any memory mode. The host opens a region, works on it, and closes it again. */
#ifndef MEMORY_MEMORY_H
#define MEMORY_MEMORY_H

#include "base/modes.h"
#include "memory/strategy.h"

/* Why the device cannot use the mode, or NULL. Ask before allocating in it. */
const char *memory_mode_missing(memory_mode mode, const device *target);

/* Whether the mode's buffers are cl_mem objects, which libraries need. */
bool memory_mode_has_objects(memory_mode mode);

/* Why the driver's own commands cannot use the mode's buffers, or NULL. A copy is one, and a
   library may enqueue any. */
const char *memory_mode_refuses_commands(memory_mode mode, const device *target);

bool memory_mode_holds_images(memory_mode mode);

/* The image's kind is 0 for a plain buffer. Release the buffer even if this fails. */
bool buffer_allocate(device_buffer *buffer, memory_mode mode, const session *open, size_t bytes,
                     const image_spec *image, failure *error);

/* Both return once the other side holds the data. Opening gives NULL on failure. */
void *buffer_open(device_buffer *buffer, region part, failure *error);
bool buffer_close(device_buffer *buffer, failure *error);

/* The open region as rows of one length: an opaque image's, or else a single row. */
size_t buffer_row_count(const device_buffer *buffer);
size_t buffer_row_bytes(const device_buffer *buffer);
void *buffer_row(const device_buffer *buffer, size_t row);

/* Fills the open region from data without padding. */
void buffer_fill(const device_buffer *buffer, const void *data);

/* What kernels are given; NULL in a mode that gives them a pointer. */
cl_mem buffer_kernel_object(const device_buffer *buffer);

bool buffer_bind(const device_buffer *buffer, cl_kernel kernel, cl_uint position, failure *error);

/* Enqueues the driver's own copy between two buffers of one mode. */
bool buffer_copy(const device_buffer *from, const device_buffer *to, size_t bytes, cl_event *event,
                 failure *error);

/* Nothing that uses the buffer may be left in the queue. */
void buffer_release(device_buffer *buffer);

#endif
