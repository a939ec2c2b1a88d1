/* What a memory mode implements, and the steps that several modes share. */
#ifndef MEMORY_STRATEGY_H
#define MEMORY_STRATEGY_H

#include "memory/image.h"

/* The part of a buffer that the host opens. An opaque image is always opened whole. */
typedef struct {
  bool writes; /* all of it, so its old contents are not fetched; otherwise the host only reads */
  size_t offset, bytes;
  bool non_blocking; /* enqueue without blocking, then wait */
  bool by_rows;      /* the host uses buffer_row, so an image's padding need not be taken out */
} region;

typedef struct memory_strategy memory_strategy;

typedef struct {
  const memory_strategy *strategy; /* NULL until allocated */
  const session *session;
  size_t bytes;
  cl_mem object; /* what kernels are given, or NULL in a mode that gives them a pointer */
  void *host;    /* the host's own array, where the mode has one; freed with the buffer */
  void *state;   /* whatever else the strategy keeps */
  void *view;    /* the address of the open region, or NULL */
  region opened;
  image_spec image;
  image_pitches pitches; /* of an opaque image's `view` */
  void *packed;          /* or NULL: the pixels of a padded `view`, without the padding */
  cl_mem buffer_image;   /* or NULL: the 1D buffer image of `object`, which kernels are given */
} device_buffer;

/* Only `allocate` and `open` are required. The caller waits for the queue after `open` and `close`.
   Several threads may work on buffers at once, so only `load` may change anything else. */
struct memory_strategy {
  /* Looks up the functions that the mode needs, with opencl_function. Returns why the device cannot
     use the mode, or NULL. It is called before any other step. */
  const char *(*load)(const device *target);
  /* Returns why the driver's commands, such as a copy, cannot use the mode's objects, or NULL. */
  const char *(*refuses_commands)(const device *target);
  bool (*allocate)(device_buffer *buffer, failure *error);
  /* These hand `opened` to the host, setting `view`, and back to the device. */
  bool (*open)(device_buffer *buffer, failure *error);
  bool (*close)(device_buffer *buffer, failure *error);
  /* For read_if_needed and write_if_needed: enqueues a copy of `opened`, to or from `view`. */
  bool (*transfer)(device_buffer *buffer, void *view, failure *error);
  /* For a mode that has no `object`: sets a kernel's argument, and enqueues a copy. */
  bool (*bind)(const device_buffer *buffer, cl_kernel kernel, cl_uint position, failure *error);
  bool (*copy)(const device_buffer *from, const device_buffer *to, size_t bytes, cl_event *event,
               failure *error);
  /* Called before `object` is released and `host` is freed. */
  void (*release)(device_buffer *buffer);
  bool holds_images; /* its steps serve images too */
};

/* Page-aligned and a whole number of pages long; freed with free. */
void *host_allocate(size_t bytes, failure *error);

/* Creates a buffer object as long as `buffer`. */
bool create_object(const device_buffer *buffer, cl_mem_flags flags, void *host, cl_mem *object,
                   failure *error);

/* Gives the buffer its `object`, which for an opaque image is an image. */
bool allocate_object(device_buffer *buffer, cl_mem_flags flags, void *host, failure *error);

/* The same with no host-pointer flag. */
bool allocate_plain(device_buffer *buffer, failure *error);

/* For CL_MEM_USE_HOST_PTR: leaves `host` to be freed once the driver has deleted the object. */
void free_host_with_object(device_buffer *buffer);

/* The flags with which to map the open region. */
cl_map_flags map_flags(const device_buffer *buffer);

/* To open and close by a map of `object`. */
bool map_object(device_buffer *buffer, failure *error);
bool unmap_object(device_buffer *buffer, failure *error);

/* To open and close by the strategy's `transfer`, with the host working on `host`. */
bool read_if_needed(device_buffer *buffer, failure *error);
bool write_if_needed(device_buffer *buffer, failure *error);

/* To open memory that is at `state`. */
bool open_in_place(device_buffer *buffer, failure *error);

#endif
