/* Buffers in any memory mode. The host opens a region, works on it, and closes it again. */
#ifndef MEMORY_MEMORY_H
#define MEMORY_MEMORY_H

#include "base/modes.h"
#include "opencl/session.h"

typedef struct {
  bool writes; /* the whole region, so its old contents are not fetched; otherwise it only reads */
  size_t offset, bytes;
  bool non_blocking; /* enqueue without blocking, then wait */
} region;

typedef struct memory_strategy memory_strategy;

typedef struct {
  const memory_strategy *strategy; /* NULL until allocated */
  const session *session;
  size_t bytes;
  cl_mem object;  /* what kernels get, unless the mode is SVM */
  void *shared;   /* what kernels get in SVM */
  cl_mem staging; /* behind `host` in the pinned mode */
  void *host;     /* the host's own array, where the mode has one */
  void *view;     /* the open region, or NULL */
  region opened;
  size_t width, height; /* of an image, in pixels */
} device_buffer;

/* Steps may be NULL, and leave waiting to the caller. */
struct memory_strategy {
  uint64_t svm_needed;
  const char *when_missing;
  bool is_in_place; /* the host works on the buffer itself, not on an array that commands copy */
  bool (*allocate)(device_buffer *buffer, failure *error);
  bool (*open)(device_buffer *buffer, failure *error); /* sets `view` */
  bool (*close)(device_buffer *buffer, failure *error);
  void (*release)(device_buffer *buffer); /* before `object` is released and `host` freed */
};

const memory_strategy *memory_strategy_of(memory_mode mode);

/* Why the device cannot use the mode, or NULL. */
const char *memory_mode_missing(memory_mode mode, const device *target);

/* Release the buffer even if this fails. */
bool buffer_allocate(device_buffer *buffer, memory_mode mode, const session *open, size_t bytes,
                     failure *error);

/* A read-only image of RGBA floats, in a mode without SVM. It is written whole and never opened. */
bool image_allocate(device_buffer *image, memory_mode mode, const session *open, size_t width,
                    size_t height, failure *error);
bool image_write(const device_buffer *image, const void *pixels, failure *error);

/* Both return once the other side holds the data. Opening gives NULL on failure. */
void *buffer_open(device_buffer *buffer, region part, failure *error);
bool buffer_close(device_buffer *buffer, failure *error);

bool buffer_bind(const device_buffer *buffer, cl_kernel kernel, cl_uint position, failure *error);

/* Enqueues the driver's own copy between two buffers of one mode. */
bool buffer_copy(const device_buffer *from, const device_buffer *to, size_t bytes, cl_event *event,
                 failure *error);

/* Nothing that uses the buffer may be left in the queue. */
void buffer_release(device_buffer *buffer);

/* Page-aligned and a whole number of pages long; freed with free. */
void *host_allocate(size_t bytes, failure *error);

#endif
