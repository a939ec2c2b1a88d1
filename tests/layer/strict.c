/* strict: acts like a device with memory of its own, which PoCL is not.

   The host sees only shadow copies, filled by a map and written back by an unmap. Each map has a
   new address, unmapped memory is protected, a command that does not block delivers nothing until
   the queue is finished, and a launch while one of the buffers is mapped aborts. */
#include "layer.h"

#include <sys/mman.h>

enum { MOST = 256, GARBAGE = 0x5a };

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

static shadow shadows[MOST];
static mapping mappings[MOST];
static void *bound[4096]; /* the latest buffers to be set as kernel arguments */
static size_t bound_count;

static struct {
  void *target, *data;
  size_t bytes;
} deliveries[MOST];
static size_t delivery_count;

static void require(bool holds, const char *rule) {
  if (!holds) {
    fprintf(stderr, "strict layer: %s\n", rule);
    abort();
  }
}

static shadow *find_shadow(const void *device, const char *host) {
  for (shadow *each = shadows; each < shadows + MOST; each++)
    if (host ? each->device && host >= each->host && host < each->host + each->bytes
             : each->device == device)
      return each;
  return NULL;
}

static mapping *find_mapping(const void *view) {
  for (mapping *each = mappings; each < mappings + MOST; each++)
    if (each->view == view)
      return each;
  require(false, "an unmap must name the address of a map");
  return NULL;
}

static char *new_pages(size_t bytes, int protection) {
  return mmap(NULL, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void defer_unless(cl_bool blocks, void *target, size_t bytes) {
  if (blocks)
    return;
  deliveries[delivery_count].target = target;
  deliveries[delivery_count].bytes = bytes;
  deliveries[delivery_count++].data = memcpy(malloc(bytes), target, bytes);
  memset(target, GARBAGE, bytes);
}

static cl_int finish(cl_command_queue queue) {
  for (size_t at = 0; at < delivery_count; at++) {
    memcpy(deliveries[at].target, deliveries[at].data, deliveries[at].bytes);
    free(deliveries[at].data);
  }
  delivery_count = 0;
  return next.clFinish(queue);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                            cl_int *status) {
  if (!(flags & CL_MEM_USE_HOST_PTR))
    return next.clCreateBuffer(context, flags, bytes, host, status);
  flags ^= CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;
  cl_mem buffer = next.clCreateBuffer(context, flags, bytes, host, status);
  *find_shadow(NULL, NULL) = (shadow){buffer, host, bytes};
  return buffer;
}

static cl_int release_buffer(cl_mem buffer) {
  for (mapping *each = mappings; each < mappings + MOST; each++)
    require(!each->view || each->buffer != buffer, "a buffer was released while mapped");
  shadow *own = find_shadow(buffer, NULL);
  if (own)
    *own = (shadow){0};
  for (size_t at = 0; at < sizeof bound / sizeof *bound; at++)
    bound[at] = bound[at] == buffer ? NULL : bound[at];
  return next.clReleaseMemObject(buffer);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                          size_t bytes, void *host, cl_uint waits, const cl_event *wait_list,
                          cl_event *event) {
  cl_int status = next.clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, bytes, host, waits,
                                           wait_list, event);
  defer_unless(blocks, host, bytes);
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
  defer_unless(blocks, part.view, part.bytes);
  *find_mapping(NULL) = part;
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
  *part = (mapping){0};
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
  *find_mapping(NULL) = (mapping){view, image, .is_image = true};
  return view;
}

static cl_int unmap_buffer(cl_command_queue queue, cl_mem buffer, void *view, cl_uint waits,
                           const cl_event *wait_list, cl_event *event) {
  require(find_mapping(view)->buffer == buffer && !waits && !wait_list, "a wrong unmap");
  if (!find_mapping(view)->is_image)
    return close_view(queue, view, event);
  *find_mapping(view) = (mapping){0};
  return next.clEnqueueUnmapMemObject(queue, buffer, view, 0, NULL, event);
}

static void *allocate_svm(cl_context context, cl_svm_mem_flags flags, size_t bytes,
                          unsigned alignment) {
  void *device = next.clSVMAlloc(context, flags, bytes, alignment);
  if (!device || (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER))
    return device;
  shadow *own = find_shadow(NULL, NULL);
  *own = (shadow){device, new_pages(bytes, PROT_NONE), bytes};
  return own->host;
}

static void *on_device(const void *pointer) {
  const shadow *own = find_shadow(NULL, pointer);
  return own ? (char *)own->device + ((const char *)pointer - own->host) : (void *)pointer;
}

static void free_svm(cl_context context, void *pointer) {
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

static cl_int set_argument(cl_kernel kernel, cl_uint position, size_t size, const void *value) {
  if (value && size == sizeof(cl_mem))
    memcpy(&bound[bound_count++ % (sizeof bound / sizeof *bound)], value, size);
  return next.clSetKernelArg(kernel, position, size, value);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset,
                     const size_t *global, const size_t *group, cl_uint waits,
                     const cl_event *wait_list, cl_event *event) {
  for (mapping *each = mappings; each < mappings + MOST; each++)
    for (size_t at = 0; each->view && at < sizeof bound / sizeof *bound; at++)
      require(each->buffer && each->buffer != bound[at], "a launch while its memory is mapped");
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
  table->clSetKernelArg = set_argument;
  table->clEnqueueNDRangeKernel = launch;
}
