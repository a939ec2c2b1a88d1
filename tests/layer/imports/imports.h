/* imports=DRIVER: stands in for a phone's driver that imports memory, and for the system that
   allocates it. DRIVER is arm, arm-1.1, qualcomm, qualcomm-ion or khronos.

   The library must also be in LD_PRELOAD for the DMA heap, and be found as libnativewindow.so for
   hardware buffers. It keeps three copies of each allocation, and only these calls move data:

     the host's  <-- begin, end -->  the memory  <-- Arm: a launch, and its finish -->  the device's
                (DMA_BUF_IOCTL_SYNC,                 Qualcomm: unmap, map
                 or lock and unlock)                 Khronos: acquire, release

   Where a specification leaves the contents undefined, the host reads garbage from then on.

   omit=CALL: the call has no effect, as if the program had left it out: begin-read, begin-write,
     end-read, end-write, map, unmap, acquire, release or finish
   refuse=CALL: the call fails, after `after` that succeed: allocate, mmap, import, begin, end, map,
     unmap, acquire or release
   interrupt: every other DMA_BUF_IOCTL_SYNC is interrupted
   maintenance=SECONDS: each begin and each end takes this long

   At exit, the trace gets the number of allocations, and of what was never given back. */
#ifndef TESTS_LAYER_IMPORTS_H
#define TESTS_LAYER_IMPORTS_H

#include "../layer.h"

#include <CL/cl_ext.h>
#include <sys/types.h>

typedef enum { HOST_ARRAY = 1, DMA_BUF, HARDWARE_BUFFER } allocation_kind;

/* A pointer to one is also its AHardwareBuffer. Each can be imported once. */
typedef struct {
  allocation_kind kind; /* 0 for a free slot */
  size_t bytes;
  char *memory;
  char *host;       /* the host's copy; a dma-buf's is its file, and this is set by Qualcomm only */
  ino_t inode;      /* of a dma-buf */
  int references;   /* to a hardware buffer */
  uint64_t usage;   /* that a hardware buffer was allocated for */
  int accesses;     /* by the host, which have begun and not ended */
  bool host_writes; /* in the latest of those */
  bool is_undefined;

  cl_mem object; /* the device's copy, or NULL */
  size_t object_bytes;
  int drivers_descriptor; /* that the import took over, or -1 */
  bool is_acquired, is_mapped, map_writes;
  size_t part_offset, part_bytes; /* what is mapped, or else the whole object */
  cl_command_queue unfinished;    /* whose finish will bring that part to the memory, or NULL */
} allocation;

/* allocations.c. Hold the lock around any use of an allocation. */
extern pthread_mutex_t imports_lock;
allocation *allocation_add(allocation_kind kind, size_t bytes, void *host_array);
void allocation_remove(allocation *self);
allocation *allocation_after(allocation *last); /* with NULL, the first; NULL after the last */
allocation *allocation_of_object(cl_mem object);
bool is_omitted(const char *call);
bool is_refused(const char *call);
/* Each returns whether the data has to move: to the host's copy, and from it. */
bool access_begin(allocation *self, bool writes);
bool access_end(allocation *self, bool writes);
void report_leaks(void);

/* dma_heap.c: NULL if the descriptor is of no dma-buf. */
allocation *dma_buf_of(int descriptor);
bool is_mapping_of(int descriptor, const void *address);

/* hardware_buffers.c: NULL if the handle is of none, or if the GPU may not use that one. */
allocation *hardware_buffer_for_gpu(const void *handle);
void hardware_buffer_show(allocation *self);
void hardware_buffer_hide(allocation *self, bool keeps_writes);
void hardware_buffer_unreference(allocation *self);

/* driver.c */
extern dispatch below_imports;
bool driver_lists(const char *extension);
cl_mem import_refused(cl_int code, cl_int *status);
cl_mem import_allocation(allocation *self, cl_context context, size_t bytes, cl_int *status);
void copy_to_device(allocation *self, cl_command_queue queue);
void copy_from_device(allocation *self, cl_command_queue queue);

/* The vendors' own calls. */
cl_mem arm_import(cl_context context, cl_mem_flags flags,
                  const cl_import_properties_arm *properties, void *memory, size_t bytes,
                  cl_int *status);
void install_qualcomm(dispatch *table);
void install_khronos(dispatch *table);
__typeof__(clEnqueueAcquireExternalMemObjectsKHR) khronos_acquire, khronos_release;

#endif
