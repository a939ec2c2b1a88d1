/* clImportMemoryARM, on a system whose CPU and GPU are not coherent. */
#include "imports.h"

#include <unistd.h>

enum { CACHE_LINE = 64 };

static const cl_mem_flags valid_flags = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY |
                                        CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY |
                                        CL_MEM_HOST_NO_ACCESS | CL_MEM_USE_HOST_PTR;

static bool shares_a_page(const char *array, size_t bytes) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  for (allocation *each = NULL; (each = allocation_after(each));)
    if (each->kind == HOST_ARRAY &&
        (uintptr_t)array / page <= (uintptr_t)(each->memory + each->bytes - 1) / page &&
        (uintptr_t)each->memory / page <= (uintptr_t)(array + bytes - 1) / page)
      return true;
  return false;
}

static cl_mem import_host_array(cl_context context, char *array, size_t bytes, cl_int *status) {
  if ((uintptr_t)array % CACHE_LINE || shares_a_page(array, bytes))
    return import_refused(CL_INVALID_OPERATION, status);
  allocation *self = allocation_add(HOST_ARRAY, bytes, array);
  cl_mem object = import_allocation(self, context, bytes, status);
  if (!object)
    allocation_remove(self);
  return object;
}

/* It knows only the type among the properties, as the first drivers did. */
cl_mem arm_import(cl_context context, cl_mem_flags flags,
                  const cl_import_properties_arm *properties, void *memory, size_t bytes,
                  cl_int *status) {
  HOLD(imports_lock);
  if ((flags & ~valid_flags) || !memory)
    return import_refused(CL_INVALID_VALUE, status);
  cl_import_properties_arm type = CL_IMPORT_TYPE_HOST_ARM;
  if (properties && properties[0])
    type = properties[0] == CL_IMPORT_TYPE_ARM && !properties[2] ? properties[1] : 0;
  if (type == CL_IMPORT_TYPE_HOST_ARM)
    return import_host_array(context, memory, bytes, status);
  if (type != CL_IMPORT_TYPE_DMA_BUF_ARM && type != CL_IMPORT_TYPE_ANDROID_HARDWARE_BUFFER_ARM)
    return import_refused(CL_INVALID_PROPERTY, status);
  allocation *self = type == CL_IMPORT_TYPE_DMA_BUF_ARM ? dma_buf_of(*(const int *)memory)
                                                        : hardware_buffer_for_gpu(memory);
  if (!self)
    return import_refused(CL_INVALID_VALUE, status);
  bool is_whole = self->kind == HARDWARE_BUFFER && bytes == CL_IMPORT_MEMORY_WHOLE_ALLOCATION_ARM;
  return import_allocation(self, context, is_whole ? self->bytes : bytes, status);
}
