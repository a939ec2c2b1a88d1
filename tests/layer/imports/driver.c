/* What the three vendors' drivers have in common: their description, and commands on an import. */
#include "imports.h"

#include <unistd.h>

/* clang-format off */
#define ARM "cl_arm_import_memory cl_arm_import_memory_host cl_arm_import_memory_dma_buf " \
            "cl_arm_import_memory_android_hardware_buffer "
#define QUALCOMM "cl_qcom_ext_host_ptr cl_qcom_android_ahardwarebuffer_host_ptr "

/* Each name has a space behind it. */
static const struct {
  const char *key, *extensions;
} drivers[] = {
    {"arm", ARM},
    {"arm-1.1", ARM},
    {"qualcomm", QUALCOMM "cl_qcom_dmabuf_host_ptr cl_qcom_ext_host_ptr_iocoherent "},
    {"qualcomm-ion", QUALCOMM "cl_qcom_ion_host_ptr "},
    {"khronos", "cl_khr_external_memory cl_khr_external_memory_dma_buf "
                "cl_khr_external_memory_android_hardware_buffer "}};
/* clang-format on */

dispatch below_imports;
static const char *extensions;

bool driver_lists(const char *extension) {
  char word[128];
  snprintf(word, sizeof word, "%s ", extension);
  return strstr(extensions, word);
}

static cl_int device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                          size_t *length) {
  reply to = {size, value, length};
  if (name == CL_DEVICE_EXTENSIONS_WITH_VERSION && driver_lists("cl_arm_import_memory"))
    return GIVE(to, cl_name_version, {CL_MAKE_VERSION(2, 0, 0), "cl_arm_import_memory_host"},
                {CL_MAKE_VERSION(1, setting_is("imports", "arm-1.1"), 0), "cl_arm_import_memory"});
  if (name != CL_DEVICE_EXTENSIONS)
    return below_imports.clGetDeviceInfo(device, name, size, value, length);
  char all[16384];
  size_t used = (size_t)snprintf(all, sizeof all, "%s", extensions);
  cl_int status = below_imports.clGetDeviceInfo(device, name, sizeof all - used, all + used, NULL);
  return status ? status : give_text(to, all);
}

static void *find_function(cl_platform_id platform, const char *name) {
  bool is_khronos = driver_lists("cl_khr_external_memory");
  if (driver_lists("cl_arm_import_memory") && strcmp(name, "clImportMemoryARM") == 0)
    return arm_import;
  if (is_khronos && strcmp(name, "clEnqueueAcquireExternalMemObjectsKHR") == 0)
    return khronos_acquire;
  if (is_khronos && strcmp(name, "clEnqueueReleaseExternalMemObjectsKHR") == 0)
    return khronos_release;
  return below_imports.clGetExtensionFunctionAddressForPlatform(platform, name);
}

cl_mem import_refused(cl_int code, cl_int *status) {
  if (status)
    *status = code;
  return NULL;
}

cl_mem import_allocation(allocation *self, cl_context context, size_t bytes, cl_int *status) {
  require(!self->object, "this layer imports each allocation once");
  if (bytes == 0 || bytes > self->bytes)
    return import_refused(CL_INVALID_BUFFER_SIZE, status);
  if (is_refused("import"))
    return import_refused(CL_OUT_OF_RESOURCES, status);
  self->object = below_imports.clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, status);
  self->part_bytes = self->object_bytes = bytes;
  self->references += self->object != NULL;
  return self->object;
}

void copy_to_device(allocation *self, cl_command_queue queue) {
  below_imports.clEnqueueWriteBuffer(queue, self->object, CL_TRUE, self->part_offset,
                                     self->part_bytes, self->memory + self->part_offset, 0, NULL,
                                     NULL);
}

void copy_from_device(allocation *self, cl_command_queue queue) {
  below_imports.clEnqueueReadBuffer(queue, self->object, CL_TRUE, self->part_offset,
                                    self->part_bytes, self->memory + self->part_offset, 0, NULL,
                                    NULL);
  if (self->is_undefined)
    memset(self->memory, GARBAGE, self->bytes);
  if (self->is_mapped && self->kind == HARDWARE_BUFFER)
    hardware_buffer_show(self);
  self->unfinished = NULL;
}

static void use_on_device(allocation *self, cl_command_queue queue) {
  self->is_undefined |= self->accesses > 0 || self->is_mapped ||
                        (driver_lists("cl_khr_external_memory") && !self->is_acquired);
  if (driver_lists("cl_arm_import_memory") && !self->unfinished) {
    copy_to_device(self, queue);
    self->unfinished = queue;
  }
}

static void use_arguments(cl_command_queue queue, cl_kernel kernel) {
  HOLD(imports_lock);
  for (allocation *each = NULL; (each = allocation_after(each));)
    if (each->object && kernel_uses(kernel, each->object))
      use_on_device(each, queue);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset,
                     const size_t *global, const size_t *group, cl_uint waits,
                     const cl_event *wait_list, cl_event *event) {
  use_arguments(queue, kernel);
  return below_imports.clEnqueueNDRangeKernel(queue, kernel, axes, offset, global, group, waits,
                                              wait_list, event);
}

static cl_int finish(cl_command_queue queue) {
  cl_int status = below_imports.clFinish(queue);
  HOLD(imports_lock);
  for (allocation *each = NULL; (each = allocation_after(each));)
    if (each->unfinished == queue && !is_omitted("finish"))
      copy_from_device(each, queue);
  return status;
}

/* Before version 1.1.0, Arm's imports serve kernels only. */
static bool command_may_use(cl_mem object, cl_command_queue queue) {
  HOLD(imports_lock);
  allocation *self = allocation_of_object(object);
  if (self && setting_is("imports", "arm"))
    return false;
  if (self)
    use_on_device(self, queue);
  return true;
}

static cl_int copy(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                   size_t to_offset, size_t bytes, cl_uint waits, const cl_event *wait_list,
                   cl_event *event) {
  if (!command_may_use(from, queue) || !command_may_use(to, queue))
    return CL_INVALID_OPERATION;
  return below_imports.clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, bytes, waits,
                                           wait_list, event);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                          size_t bytes, void *host, cl_uint waits, const cl_event *wait_list,
                          cl_event *event) {
  if (!command_may_use(buffer, queue))
    return CL_INVALID_OPERATION;
  return below_imports.clEnqueueReadBuffer(queue, buffer, blocks, offset, bytes, host, waits,
                                           wait_list, event);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t bytes, const void *host, cl_uint waits, const cl_event *wait_list,
                           cl_event *event) {
  if (!command_may_use(buffer, queue))
    return CL_INVALID_OPERATION;
  return below_imports.clEnqueueWriteBuffer(queue, buffer, blocks, offset, bytes, host, waits,
                                            wait_list, event);
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                        size_t offset, size_t bytes, cl_uint waits, const cl_event *wait_list,
                        cl_event *event, cl_int *status) {
  if (!command_may_use(buffer, queue))
    return import_refused(CL_INVALID_OPERATION, status);
  return below_imports.clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, bytes, waits,
                                          wait_list, event, status);
}

static void forget_import(cl_mem object) {
  HOLD(imports_lock);
  allocation *self = allocation_of_object(object);
  if (!self)
    return;
  bool is_sabotaged =
      setting("omit") || setting_is("refuse", "unmap") || setting_is("refuse", "release");
  require(is_sabotaged || !(self->is_mapped || self->is_acquired || self->unfinished),
          "an import was released while it was mapped, acquired or in use");
  if (self->drivers_descriptor >= 0) {
    require(dma_buf_of(self->drivers_descriptor) == self, "the driver's descriptor was closed");
    close(self->drivers_descriptor);
  }
  self->object = NULL;
  self->unfinished = NULL;
  if (self->kind == HARDWARE_BUFFER)
    hardware_buffer_unreference(self);
  else
    allocation_remove(self);
}

static cl_int release_buffer(cl_mem object) {
  forget_import(object);
  return below_imports.clReleaseMemObject(object);
}

void install_imports(dispatch *table) {
  for (size_t at = 0; at < sizeof drivers / sizeof *drivers; at++)
    if (setting_is("imports", drivers[at].key))
      extensions = drivers[at].extensions;
  require(extensions, "`imports` names no driver");
  below_imports = *table;
  table->clGetDeviceInfo = device_info;
  table->clGetExtensionFunctionAddressForPlatform = find_function;
  table->clEnqueueNDRangeKernel = launch;
  table->clEnqueueCopyBuffer = copy;
  table->clEnqueueReadBuffer = read_buffer;
  table->clEnqueueWriteBuffer = write_buffer;
  table->clEnqueueMapBuffer = map_buffer;
  table->clFinish = finish;
  table->clReleaseMemObject = release_buffer;
  if (driver_lists("cl_qcom_ext_host_ptr"))
    install_qualcomm(table);
  if (driver_lists("cl_khr_external_memory"))
    install_khronos(table);
  atexit(report_leaks);
}
