/* Qualcomm's cl_qcom_ext_host_ptr: a buffer's host pointer names a struct that describes the
   memory.

   The extension demands a map and an unmap around the host's work under every cache policy. They
   maintain the host's caches under write-back, and need not where the device is I/O-coherent. */
#include "memory/import/external.h"

/* These are in Qualcomm's own header only. */
enum { DMA_BUF_HOST_PTR = 0x411D, HARDWARE_BUFFER_HOST_PTR = 0x4119 };

typedef struct {
  cl_mem_ext_host_ptr header;
  void *handle;
} hardware_buffer_host_ptr;

static bool pad(const device *target, external_memory *memory, failure *error) {
  size_t padding = 0, page = 0;
  if (!OPENCL(error, GetDeviceInfo, target->id, CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM,
              sizeof padding, &padding, NULL) ||
      !OPENCL(error, GetDeviceInfo, target->id, CL_DEVICE_PAGE_SIZE_QCOM, sizeof page, &page, NULL))
    return false;
  memory->bytes += padding;
  if (page > memory->alignment)
    memory->alignment = page;
  return true;
}

static bool import(device_buffer *buffer, failure *error) {
  const device *target = buffer->session->device;
  const external_memory *memory = buffer->state;
  cl_uint policy = device_has_extension(target, "cl_qcom_ext_host_ptr_iocoherent")
                       ? CL_MEM_HOST_IOCOHERENT_QCOM
                       : CL_MEM_HOST_WRITEBACK_QCOM;
  /* Older drivers take a dma-buf, in the same struct, under the name of Android's ION allocator. */
  cl_uint dma_buf_type = device_has_extension(target, "cl_qcom_dmabuf_host_ptr")
                             ? DMA_BUF_HOST_PTR
                             : CL_MEM_ION_HOST_PTR_QCOM;
  cl_mem_ion_host_ptr dma_buf = {{dma_buf_type, policy}, memory->descriptor, memory->address};
  hardware_buffer_host_ptr hardware_buffer = {{HARDWARE_BUFFER_HOST_PTR, policy}, memory->handle};
  return create_object(buffer, CL_MEM_USE_HOST_PTR | CL_MEM_EXT_HOST_PTR_QCOM,
                       memory->kind == DMA_BUF ? &dma_buf.ext_host_ptr : &hardware_buffer.header,
                       &buffer->object, error);
}

static bool map_and_wait(device_buffer *buffer, failure *error) {
  return map_object(buffer, error) &&
         (!buffer->opened.non_blocking || OPENCL(error, Finish, buffer->session->queue));
}

const importer qualcomm_importer = {.pad = pad,
                                    .import = import,
                                    .to_host = map_and_wait,
                                    .to_device = unmap_object,
                                    .locks_hardware_buffers = true};
