/* cl_khr_external_memory, for dma-bufs and hardware buffers. */
#include "imports.h"

enum { HANDLE_ANDROID_HARDWARE_BUFFER = 0x2070 };

static dispatch next;

static cl_int device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                          size_t *length) {
  if (name != CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR)
    return next.clGetDeviceInfo(device, name, size, value, length);
  return GIVE(((reply){size, value, length}), cl_external_memory_handle_type_khr,
              CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR, HANDLE_ANDROID_HARDWARE_BUFFER);
}

static allocation *named_by(const cl_mem_properties *properties) {
  const void *handle = NULL;
  memcpy(&handle, &(uintptr_t){(uintptr_t)properties[1]}, sizeof handle);
  if (properties[0] == HANDLE_ANDROID_HARDWARE_BUFFER)
    return hardware_buffer_for_gpu(handle);
  return properties[0] == CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR ? dma_buf_of((int)properties[1])
                                                                : NULL;
}

static cl_mem create_buffer(cl_context context, const cl_mem_properties *properties,
                            cl_mem_flags flags, size_t bytes, void *host, cl_int *status) {
  if (!properties || !properties[0])
    return next.clCreateBufferWithProperties(context, properties, flags, bytes, host, status);
  HOLD(imports_lock);
  allocation *self = named_by(properties);
  if (!self || properties[2])
    return import_refused(CL_INVALID_PROPERTY, status);
  if (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR))
    return import_refused(CL_INVALID_VALUE, status);
  if (host)
    return import_refused(CL_INVALID_HOST_PTR, status);
  if (self->kind == HARDWARE_BUFFER) /* whose size the driver infers */
    return import_allocation(self, context, bytes ? 0 : self->bytes, status);
  cl_mem object = import_allocation(self, context, bytes, status);
  if (object)
    self->drivers_descriptor = (int)properties[1];
  return object;
}

/* Acquiring or releasing twice in a row is the driver's to define. */
static cl_int change_owner(bool acquires, cl_command_queue queue, cl_uint count,
                           const cl_mem *objects, bool has_events) {
  HOLD(imports_lock);
  require(count == 1 && !has_events, "this layer takes one object at a time, and no events");
  const char *call = acquires ? "acquire" : "release";
  allocation *self = allocation_of_object(objects[0]);
  if (!self)
    return CL_INVALID_MEM_OBJECT;
  if (is_refused(call))
    return CL_OUT_OF_RESOURCES;
  if (is_omitted(call))
    return CL_SUCCESS;
  self->is_undefined |= self->is_acquired == acquires || self->accesses > 0;
  self->is_acquired = acquires;
  if (acquires)
    copy_to_device(self, queue);
  else
    self->unfinished = queue;
  return CL_SUCCESS;
}

cl_int khronos_acquire(cl_command_queue queue, cl_uint count, const cl_mem *objects, cl_uint waits,
                       const cl_event *wait_list, cl_event *event) {
  return change_owner(true, queue, count, objects, waits || wait_list || event);
}

cl_int khronos_release(cl_command_queue queue, cl_uint count, const cl_mem *objects, cl_uint waits,
                       const cl_event *wait_list, cl_event *event) {
  return change_owner(false, queue, count, objects, waits || wait_list || event);
}

void install_khronos(dispatch *table) {
  next = *table;
  table->clGetDeviceInfo = device_info;
  table->clCreateBufferWithProperties = create_buffer;
}
