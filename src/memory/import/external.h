/* Memory that the system allocates and OpenCL imports. An allocator gives one kind of it, and an
   importer is one vendor's way to make a buffer object of that. */
#ifndef MEMORY_IMPORT_EXTERNAL_H
#define MEMORY_IMPORT_EXTERNAL_H

#include "memory/strategy.h"

typedef enum { DMA_BUF, HARDWARE_BUFFER, EXTERNAL_KIND_COUNT } external_kind;

/* What a buffer keeps in its `state`. */
typedef struct {
  external_kind kind;
  size_t bytes, alignment; /* of the allocation; the alignment is a whole number of pages */
  int descriptor;          /* of a dma-buf, or -1 */
  void *handle;            /* an AHardwareBuffer, or NULL */
  char *address;           /* for the host; a hardware buffer has one only while it is locked */
  bool host_has_access;    /* between the allocator's begin_access and end_access */
  bool is_acquired;        /* by OpenCL, where the importer has such a command */
} external_memory;

typedef struct {
  /* Returns why the system cannot give this memory, or NULL. */
  const char *(*load)(void);
  bool (*allocate)(external_memory *memory, failure *error);
  /* These go around the host's work, and keep its caches consistent with the memory. */
  bool (*begin_access)(external_memory *memory, bool writes, failure *error);
  bool (*end_access)(external_memory *memory, bool writes, failure *error);
  /* Also after `allocate` has failed. */
  void (*free)(external_memory *memory);
} external_allocator;

/* Only `import` is required. */
typedef struct {
  /* For a device that lists the extension: looks up its functions. False if it is unusable. */
  bool (*load)(const device *target, external_kind kind);
  /* Raises the allocation's `bytes` and `alignment` to what the driver demands. */
  bool (*pad)(const device *target, external_memory *memory, failure *error);
  /* Gives the buffer its `object`, ready for kernels. */
  bool (*import)(device_buffer *buffer, failure *error);
  /* These go around the allocator's begin_access and end_access. `to_host` waits for the queue, and
     sets `view` if the driver gives the address. */
  bool (*to_host)(device_buffer *buffer, failure *error);
  bool (*to_device)(device_buffer *buffer, failure *error);
  /* Called before `object` is released. */
  void (*release)(device_buffer *buffer);
  /* As in memory_strategy. */
  const char *(*refuses_commands)(const device *target);
  bool locks_hardware_buffers; /* in `to_host`, so the host must not lock them too */
} importer;

extern const external_allocator dma_buf_allocator, hardware_buffer_allocator;
extern const importer arm_importer, qualcomm_importer, khronos_importer;

#endif
