/* strict: acts like a device with memory of its own, which PoCL is not.

   The host sees only shadow copies, filled by a map and written back by an unmap. Each map has a
   new address, unmapped memory is protected, a command that does not block delivers nothing until
   the queue is finished, and a launch while one of the buffers is mapped aborts. */
#include "layer.h"

#include <sys/mman.h>

enum { MOST = 1024 };

static dispatch next;

/* A buffer with a host pointer, or a coarse SVM allocation. */
typedef struct {
  void *device; /* the cl_mem, or the driver's own SVM pointer; NULL for a free slot */
  char *host;
  size_t bytes;
} shadow;

typedef struct {
  char *view; /* NULL for a free slot */
  cl_mem buffer;
  shadow *shadow;
  size_t offset, bytes;
  cl_map_flags flags;
  bool is_image; /* these have no shadow: the host gets the driver's own mapping */
} mapping;

typedef struct {
  cl_command_queue queue;
  void *target, *data;
  size_t bytes;
} delivery;

/* The lock guards these tables. An entry that is in use belongs to one thread at a time. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static shadow shadows[MOST];
static mapping mappings[MOST];
static delivery deliveries[MOST];
static size_t delivery_count;

static shadow *find_shadow(const void *device, const char *host) {
  HOLD(lock);
  for (shadow *each = shadows; each < shadows + MOST; each++)
    if (host ? each->device && host >= each->host && host < each->host + each->bytes
             : each->device == device)
      return each;
  return NULL;
}

static void add_shadow(shadow own) {
  HOLD(lock);
  *find_shadow(NULL, NULL) = own;
}

static mapping *find_mapping(const void *view) {
  HOLD(lock);
  for (mapping *each = mappings; each < mappings + MOST; each++)
    if (each->view == view)
      return each;
  require(false, "an unmap must name the address of a map");
  return NULL;
}

static void add_mapping(mapping part) {
  HOLD(lock);
  *find_mapping(NULL) = part;
}

static void remove_mapping(const void *view) {
  HOLD(lock);
  *find_mapping(view) = (mapping){0};
}

static char *new_pages(size_t bytes, int protection) {
  return mmap(NULL, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void defer_unless(cl_bool blocks, cl_command_queue queue, void *target, size_t bytes) {
  if (blocks)
    return;
  HOLD(lock);
  deliveries[delivery_count++] =
      (delivery){queue, target, memcpy(malloc(bytes), target, bytes), bytes};
  memset(target, GARBAGE, bytes);
}

static void deliver(cl_command_queue queue) {
  HOLD(lock);
  size_t kept = 0;
  for (delivery *each = deliveries; each < deliveries + delivery_count; each++) {
    if (each->queue == queue) {
      memcpy(each->target, each->data, each->bytes);
      free(each->data);
    } else {
      deliveries[kept++] = *each;
    }
  }
  delivery_count = kept;
}

static cl_int finish(cl_command_queue queue) {
  deliver(queue);
  return next.clFinish(queue);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                            cl_int *status) {
  if (!(flags & CL_MEM_USE_HOST_PTR))
    return next.clCreateBuffer(context, flags, bytes, host, status);
  flags ^= CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;
  cl_mem buffer = next.clCreateBuffer(context, flags, bytes, host, status);
  add_shadow((shadow){buffer, host, bytes});
  return buffer;
}

static cl_int release_buffer(cl_mem buffer) {
  HOLD(lock);
  for (mapping *each = mappings; each < mappings + MOST; each++)
    require(!each->view || each->buffer != buffer, "a buffer was released while mapped");
  shadow *own = find_shadow(buffer, NULL);
  if (own)
    *own = (shadow){0};
  return next.clReleaseMemObject(buffer);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                          size_t bytes, void *host, cl_uint waits, const cl_event *wait_list,
                          cl_event *event) {
  cl_int status = next.clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, bytes, host, waits,
                                           wait_list, event);
  defer_unless(blocks, queue, host, bytes);
  return status;
}

static void open_view(cl_command_queue queue, cl_bool blocks, mapping part) {
  bool invalidates = part.flags & CL_MAP_WRITE_INVALIDATE_REGION;
  require(!invalidates || part.flags == CL_MAP_WRITE_INVALIDATE_REGION,
          "invalidation stands alone");
  next.clFinish(queue);
  if (invalidates)
    memset(part.view, GARBAGE, part.bytes);
  else if (part.buffer)
    next.clEnqueueReadBuffer(queue, part.buffer, CL_TRUE, part.offset, part.bytes, part.view, 0,
                             NULL, NULL);
  else if (part.shadow)
    memcpy(part.view, (char *)part.shadow->device + part.offset, part.bytes);
  defer_unless(blocks, queue, part.view, part.bytes);
  add_mapping(part);
}

static cl_int close_view(cl_command_queue queue, void *view, cl_event *event) {
  mapping *part = find_mapping(view);
  if (part->flags != CL_MAP_READ && part->buffer)
    next.clEnqueueWriteBuffer(queue, part->buffer, CL_TRUE, part->offset, part->bytes, view, 0,
                              NULL, NULL);
  else if (part->flags != CL_MAP_READ)
    memcpy((char *)part->shadow->device + part->offset, view, part->bytes);
  memset(view, GARBAGE, part->bytes);
  if (!part->buffer)
    mprotect(part->shadow->host, part->shadow->bytes, PROT_NONE);
  else if (!part->shadow) /* the address stays taken, so the next map gets another */
    (void)mmap(view, part->bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  remove_mapping(view);
  return event ? next.clEnqueueMarkerWithWaitList(queue, 0, NULL, event) : CL_SUCCESS;
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                        size_t offset, size_t bytes, cl_uint waits, const cl_event *wait_list,
                        cl_event *event, cl_int *status) {
  shadow *own = find_shadow(buffer, NULL);
  char *view = own ? own->host + offset : new_pages(bytes, PROT_READ | PROT_WRITE);
  open_view(queue, blocks, (mapping){view, buffer, own, offset, bytes, flags, false});
  *status = next.clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
  return view;
}

static void *map_image(cl_command_queue queue, cl_mem image, cl_bool blocks, cl_map_flags flags,
                       const size_t *origin, const size_t *extents, size_t *row_pitch,
                       size_t *slice_pitch, cl_uint waits, const cl_event *wait_list,
                       cl_event *event, cl_int *status) {
  char *view = next.clEnqueueMapImage(queue, image, blocks, flags, origin, extents, row_pitch,
                                      slice_pitch, waits, wait_list, event, status);
  add_mapping((mapping){view, image, .is_image = true});
  return view;
}

static cl_int unmap_buffer(cl_command_queue queue, cl_mem buffer, void *view, cl_uint waits,
                           const cl_event *wait_list, cl_event *event) {
  require(find_mapping(view)->buffer == buffer && !waits && !wait_list, "a wrong unmap");
  if (!find_mapping(view)->is_image)
    return close_view(queue, view, event);
  remove_mapping(view);
  return next.clEnqueueUnmapMemObject(queue, buffer, view, 0, NULL, event);
}

static void *allocate_svm(cl_context context, cl_svm_mem_flags flags, size_t bytes,
                          unsigned alignment) {
  void *device = next.clSVMAlloc(context, flags, bytes, alignment);
  if (!device || (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER))
    return device;
  char *host = new_pages(bytes, PROT_NONE);
  add_shadow((shadow){device, host, bytes});
  return host;
}

static void *on_device(const void *pointer) {
  const shadow *own = find_shadow(NULL, pointer);
  return own ? (char *)own->device + ((const char *)pointer - own->host) : (void *)pointer;
}

static void free_svm(cl_context context, void *pointer) {
  HOLD(lock);
  next.clSVMFree(context, on_device(pointer));
  shadow *own = find_shadow(NULL, pointer);
  if (own) {
    munmap(own->host, own->bytes);
    *own = (shadow){0};
  }
}

static cl_int map_svm(cl_command_queue queue, cl_bool blocks, cl_map_flags flags, void *view,
                      size_t bytes, cl_uint waits, const cl_event *wait_list, cl_event *event) {
  shadow *own = find_shadow(NULL, view);
  require(own, "only coarse SVM needs a map");
  mprotect(own->host, own->bytes, PROT_READ | PROT_WRITE);
  open_view(queue, blocks,
            (mapping){view, NULL, own, (size_t)((char *)view - own->host), bytes, flags, false});
  return next.clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
}

static cl_int unmap_svm(cl_command_queue queue, void *view, cl_uint waits,
                        const cl_event *wait_list, cl_event *event) {
  require(!find_mapping(view)->buffer && !waits && !wait_list, "a wrong unmap");
  return close_view(queue, view, event);
}

static cl_int copy_svm(cl_command_queue queue, cl_bool blocks, void *to, const void *from,
                       size_t bytes, cl_uint waits, const cl_event *wait_list, cl_event *event) {
  return next.clEnqueueSVMMemcpy(queue, blocks, on_device(to), on_device(from), bytes, waits,
                                 wait_list, event);
}

static cl_int set_svm_argument(cl_kernel kernel, cl_uint position, const void *pointer) {
  return next.clSetKernelArgSVMPointer(kernel, position, on_device(pointer));
}

static bool uses_mapped_memory(cl_kernel kernel) {
  HOLD(lock);
  for (mapping *each = mappings; each < mappings + MOST; each++)
    if (each->view && kernel_uses(kernel, each->buffer ? (void *)each->buffer : each->shadow->host))
      return true;
  return false;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset,
                     const size_t *global, const size_t *group, cl_uint waits,
                     const cl_event *wait_list, cl_event *event) {
  require(!uses_mapped_memory(kernel), "a launch while its memory is mapped");
  return next.clEnqueueNDRangeKernel(queue, kernel, axes, offset, global, group, waits, wait_list,
                                     event);
}

void install_strict(dispatch *table) {
  next = *table;
  table->clFinish = finish;
  table->clCreateBuffer = create_buffer;
  table->clReleaseMemObject = release_buffer;
  table->clEnqueueReadBuffer = read_buffer;
  table->clEnqueueMapBuffer = map_buffer;
  table->clEnqueueMapImage = map_image;
  table->clEnqueueUnmapMemObject = unmap_buffer;
  table->clSVMAlloc = allocate_svm;
  table->clSVMFree = free_svm;
  table->clEnqueueSVMMap = map_svm;
  table->clEnqueueSVMUnmap = unmap_svm;
  table->clEnqueueSVMMemcpy = copy_svm;
  table->clSetKernelArgSVMPointer = set_svm_argument;
  table->clEnqueueNDRangeKernel = launch;
}
