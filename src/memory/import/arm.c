/* Arm's cl_arm_import_memory, and the mode `import`, which only it offers.

   The host never maps these objects, as drivers before version 1.1.0 refuse that. The caches of a
   dma-buf or a hardware buffer are left to its allocator. Those of the host's own array are kept
   consistent by the driver, as part of each launch. */
#include "memory/import/external.h"

static __typeof__(clImportMemoryARM) *import_memory;

static bool find_function(const device *target) {
  import_memory = opencl_function(target, "clImportMemoryARM");
  return import_memory != NULL;
}

static const char *refuses_commands(const device *target) {
  return device_extension_version(target, "cl_arm_import_memory") >= CL_MAKE_VERSION(1, 1, 0)
             ? NULL
             : "only kernels can use an import before cl_arm_import_memory 1.1.0";
}

static bool import_as(device_buffer *buffer, cl_import_properties_arm type, void *memory,
                      failure *error) {
  const cl_import_properties_arm properties[] = {CL_IMPORT_TYPE_ARM, type, 0};
  cl_int status = CL_SUCCESS;
  buffer->object = import_memory(buffer->session->context, CL_MEM_READ_WRITE, properties, memory,
                                 buffer->bytes, &status);
  return opencl_ok(status, "clImportMemoryARM", error);
}

static bool load(const device *target, external_kind kind) {
  (void)kind;
  return find_function(target);
}

static bool import(device_buffer *buffer, failure *error) {
  external_memory *memory = buffer->state;
  if (memory->kind == DMA_BUF)
    return import_as(buffer, CL_IMPORT_TYPE_DMA_BUF_ARM, &memory->descriptor, error);
  return import_as(buffer, CL_IMPORT_TYPE_ANDROID_HARDWARE_BUFFER_ARM, memory->handle, error);
}

const importer arm_importer = {
    .load = load, .import = import, .refuses_commands = refuses_commands};

static const char *load_host_import(const device *target) {
  return device_has_extension(target, "cl_arm_import_memory_host") && find_function(target)
             ? NULL
             : "the device lacks cl_arm_import_memory_host";
}

/* The array has whole pages to itself, since two imports may not share one. */
static bool import_host_array(device_buffer *buffer, failure *error) {
  buffer->state = buffer->host = host_allocate(buffer->bytes, error);
  return buffer->host && import_as(buffer, CL_IMPORT_TYPE_HOST_ARM, buffer->host, error);
}

const memory_strategy import_strategy = {.load = load_host_import,
                                         .refuses_commands = refuses_commands,
                                         .allocate = import_host_array,
                                         .open = open_in_place,
                                         .release = free_host_with_object};
