/* cl_qcom_ext_host_ptr. The device's page and its padding are both larger than the host's page, so
   that neither can be met by chance. */
#include "imports.h"

enum { DMABUF_HOST_PTR = 0x411D, AHARDWAREBUFFER_HOST_PTR = 0x4119 };
enum { PAGE = 1 << 18, PADDING = PAGE + 64 };

typedef struct {
  cl_mem_ext_host_ptr ext_host_ptr;
  void *ahb_ptr;
} cl_mem_ahardwarebuffer_host_ptr;

static dispatch next;

static cl_int device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                          size_t *length) {
  if (name != CL_DEVICE_PAGE_SIZE_QCOM && name != CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM)
    return next.clGetDeviceInfo(device, name, size, value, length);
  return GIVE(((reply){size, value, length}), size_t,
              name == CL_DEVICE_PAGE_SIZE_QCOM ? PAGE : PADDING);
}

/* NULL if any field is invalid. The memory is cached, which leaves two policies. */
static allocation *described_by(const cl_mem_ext_host_ptr *header) {
  cl_uint type = header->allocation_type, policy = header->host_cache_policy;
  if (policy != CL_MEM_HOST_WRITEBACK_QCOM &&
      !(policy == CL_MEM_HOST_IOCOHERENT_QCOM && driver_lists("cl_qcom_ext_host_ptr_iocoherent")))
    return NULL;
  trace("qualcomm policy=%s", policy == CL_MEM_HOST_WRITEBACK_QCOM ? "write-back" : "io-coherent");
  if (type == AHARDWAREBUFFER_HOST_PTR)
    return hardware_buffer_for_gpu(((const cl_mem_ahardwarebuffer_host_ptr *)header)->ahb_ptr);
  if (type != (driver_lists("cl_qcom_ion_host_ptr") ? CL_MEM_ION_HOST_PTR_QCOM : DMABUF_HOST_PTR))
    return NULL;
  const cl_mem_ion_host_ptr *given = (const cl_mem_ion_host_ptr *)header;
  allocation *self = dma_buf_of(given->ion_filedesc);
  if (!self || (uintptr_t)given->ion_hostptr % PAGE ||
      (given->ion_hostptr && !is_mapping_of(given->ion_filedesc, given->ion_hostptr)))
    return NULL;
  self->host = given->ion_hostptr;
  return self;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                            cl_int *status) {
  if (!(flags & CL_MEM_EXT_HOST_PTR_QCOM))
    return next.clCreateBuffer(context, flags, bytes, host, status);
  HOLD(imports_lock);
  allocation *self = (flags & CL_MEM_USE_HOST_PTR) && host ? described_by(host) : NULL;
  if (!self)
    return import_refused(CL_INVALID_VALUE, status);
  if (bytes + PADDING > self->bytes)
    return import_refused(CL_INVALID_BUFFER_SIZE, status);
  return import_allocation(self, context, bytes, status);
}

static allocation *find(cl_mem object) {
  HOLD(imports_lock);
  return allocation_of_object(object);
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                        size_t offset, size_t bytes, cl_uint waits, const cl_event *wait_list,
                        cl_event *event, cl_int *status) {
  allocation *self = find(buffer);
  if (!self)
    return next.clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, bytes, waits, wait_list,
                                   event, status);
  HOLD(imports_lock);
  require(!waits && !event, "this layer gives no events for an import");
  if (offset + bytes > self->object_bytes)
    return import_refused(CL_INVALID_VALUE, status);
  if (!self->host || (self->is_mapped && !setting("omit")))
    return import_refused(CL_INVALID_OPERATION, status);
  if (is_refused("map"))
    return import_refused(CL_MAP_FAILURE, status);
  *status = CL_SUCCESS;
  if (self->kind == HARDWARE_BUFFER)
    hardware_buffer_show(self);
  if (is_omitted("map"))
    return self->host + offset;
  self->is_mapped = true;
  self->map_writes = flags != CL_MAP_READ;
  self->part_offset = offset;
  self->part_bytes = bytes;
  self->unfinished = queue;
  if (blocks)
    copy_from_device(self, queue);
  return self->host + offset;
}

static cl_int unmap(cl_command_queue queue, cl_mem buffer, void *view, cl_uint waits,
                    const cl_event *wait_list, cl_event *event) {
  allocation *self = find(buffer);
  if (!self)
    return next.clEnqueueUnmapMemObject(queue, buffer, view, waits, wait_list, event);
  HOLD(imports_lock);
  require(!waits && !event, "this layer gives no events for an import");
  if (is_omitted("map") || is_omitted("unmap"))
    return CL_SUCCESS;
  if (!self->is_mapped || view != self->host + self->part_offset)
    return CL_INVALID_VALUE;
  if (is_refused("unmap"))
    return CL_OUT_OF_RESOURCES;
  if (self->kind == HARDWARE_BUFFER)
    hardware_buffer_hide(self, self->map_writes);
  if (self->map_writes)
    copy_to_device(self, queue);
  self->is_mapped = false;
  return CL_SUCCESS;
}

void install_qualcomm(dispatch *table) {
  next = *table;
  table->clGetDeviceInfo = device_info;
  table->clCreateBuffer = create_buffer;
  table->clEnqueueMapBuffer = map_buffer;
  table->clEnqueueUnmapMemObject = unmap;
}
