/* profile=adreno|mali|powervr: the device describes itself as that kind of phone GPU, and refuses
   groups and buffers past those limits. The figures are typical of each family, not of one phone.

   The PowerVR profile is the least that OpenCL allows: embedded, rounding toward zero, and without
   half subnormals. Its kernels really compute that way on x86, and store halves that way anywhere.
   No profile adds half arithmetic to a driver that lacks it.

   profile=unknown: the device keeps its limits, but is a GPU with no name and none of NVIDIA's
   extensions. On real hardware, that shows what the runner picks for an unmeasured family. */
#include "layer.h"

#include <CL/cl_ext.h>

typedef struct {
  const char *key, *name, *vendor, *platform, *version, *driver, *profile, *extensions;
  cl_uint compute_units, vector_width, local_type;
  size_t group_size;
  cl_ulong local_bytes, constant_bytes, buffer_bytes, global_bytes, cache_bytes;
  cl_bitfield svm, floats, halves;
} gpu_profile;

enum { KIB = 1 << 10, MIB = 1 << 20 };
enum { NEAREST = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN };
enum { IEEE = NEAREST | CL_FP_DENORM | CL_FP_FMA | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF };

/* clang-format off */
static const gpu_profile profiles[] = {
    {.key = "adreno", .name = "QUALCOMM Adreno(TM)", .vendor = "QUALCOMM",
     .platform = "QUALCOMM Snapdragon(TM)", .version = "OpenCL 2.0 Adreno(TM) 640",
     .driver = "OpenCL 2.0 QUALCOMM build: test layer", .profile = "FULL_PROFILE",
     .extensions = "cl_khr_byte_addressable_store cl_khr_fp16",
     .compute_units = 2, .vector_width = 1, .local_type = CL_LOCAL, .group_size = 1024,
     .local_bytes = 32 * KIB, .constant_bytes = 64 * KIB, .buffer_bytes = 512 * MIB,
     .global_bytes = 2048ULL * MIB, .cache_bytes = 128 * KIB,
     .svm = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER,
     .floats = NEAREST, .halves = NEAREST},
    {.key = "mali", .name = "Mali-G76", .vendor = "ARM",
     .platform = "ARM Platform", .version = "OpenCL 2.1 v1.r26p0",
     .driver = "2.1", .profile = "FULL_PROFILE",
     .extensions = "cl_khr_byte_addressable_store cl_khr_fp16",
     .compute_units = 10, .vector_width = 4, .local_type = CL_GLOBAL, .group_size = 384,
     .local_bytes = 32 * KIB, .constant_bytes = 64 * KIB, .buffer_bytes = 1024 * MIB,
     .global_bytes = 4096ULL * MIB, .cache_bytes = 1024 * KIB,
     .svm = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, .floats = IEEE, .halves = IEEE},
    {.key = "powervr", .name = "PowerVR Rogue GE8320", .vendor = "Imagination Technologies",
     .platform = "PowerVR Rogue", .version = "OpenCL 1.2 ",
     .driver = "1.13", .profile = "EMBEDDED_PROFILE",
     .extensions = "cl_khr_byte_addressable_store",
     .compute_units = 1, .vector_width = 1, .local_type = CL_LOCAL, .group_size = 512,
     .local_bytes = 4 * KIB, .constant_bytes = 64 * KIB, .buffer_bytes = 256 * MIB,
     .global_bytes = 1024 * MIB, .cache_bytes = 32 * KIB,
     .floats = CL_FP_ROUND_TO_ZERO | CL_FP_INF_NAN}};

/* Goes before each source. PoCL resets the rounding mode for every group, so the kernel itself has
   to set it, which it does whenever it asks for its position. */
static const char toward_zero_prelude[] =
    "#ifdef __x86_64__\n"
    "#define TOWARD_ZERO(id) (__builtin_ia32_ldmxcsr(0x7f80), id)\n"
    "#define get_global_id(axis) TOWARD_ZERO(get_global_id(axis))\n"
    "#define get_group_id(axis) TOWARD_ZERO(get_group_id(axis))\n"
    "#endif\n"
    "#define FLUSHED(x) (fabs(x) < 0x1p-14f ? (x) * 0 : (x))\n"
    "#define __builtin_store_halff(x, p) vstore_half(x, 0, p)\n"
#define REPLACE_STORE(name) \
    "#undef " name "\n#define " name "(x, at, p) " name "_rtz(FLUSHED(x), at, p)\n"
    REPLACE_STORE("vstore_half") REPLACE_STORE("vstore_half2") REPLACE_STORE("vstore_half4")
    REPLACE_STORE("vstore_half8") REPLACE_STORE("vstore_half16");
/* clang-format on */

static dispatch next;
static const gpu_profile *gpu;

static cl_int device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                          size_t *length) {
  reply to = {size, value, length};
  /* clang-format off */
  switch (name) {
  case CL_DEVICE_NAME:                      return give_text(to, gpu->name);
  case CL_DEVICE_VENDOR:                    return give_text(to, gpu->vendor);
  case CL_DEVICE_VERSION:                   return give_text(to, gpu->version);
  case CL_DRIVER_VERSION:                   return give_text(to, gpu->driver);
  case CL_DEVICE_PROFILE:                   return give_text(to, gpu->profile);
  case CL_DEVICE_EXTENSIONS:                return give_text(to, gpu->extensions);
  case CL_DEVICE_TYPE:                      return GIVE(to, cl_bitfield, CL_DEVICE_TYPE_GPU);
  case CL_DEVICE_HOST_UNIFIED_MEMORY:       return GIVE(to, cl_bool, CL_TRUE);
  case CL_DEVICE_MAX_COMPUTE_UNITS:         return GIVE(to, cl_uint, gpu->compute_units);
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT: return GIVE(to, cl_uint, gpu->vector_width);
  case CL_DEVICE_LOCAL_MEM_TYPE:            return GIVE(to, cl_uint, gpu->local_type);
  case CL_DEVICE_LOCAL_MEM_SIZE:            return GIVE(to, cl_ulong, gpu->local_bytes);
  case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:  return GIVE(to, cl_ulong, gpu->constant_bytes);
  case CL_DEVICE_MAX_MEM_ALLOC_SIZE:        return GIVE(to, cl_ulong, gpu->buffer_bytes);
  case CL_DEVICE_GLOBAL_MEM_SIZE:           return GIVE(to, cl_ulong, gpu->global_bytes);
  case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:     return GIVE(to, cl_ulong, gpu->cache_bytes);
  case CL_DEVICE_SINGLE_FP_CONFIG:          return GIVE(to, cl_bitfield, gpu->floats);
  case CL_DEVICE_DOUBLE_FP_CONFIG:          return GIVE(to, cl_bitfield, 0);
  case CL_DEVICE_MAX_WORK_GROUP_SIZE:       return GIVE(to, size_t, gpu->group_size);
  case CL_DEVICE_MAX_WORK_ITEM_SIZES:
    return GIVE(to, size_t, gpu->group_size, gpu->group_size, gpu->group_size);
  case CL_DEVICE_HALF_FP_CONFIG:
    return gpu->halves ? GIVE(to, cl_bitfield, gpu->halves) : CL_INVALID_VALUE;
  case CL_DEVICE_SVM_CAPABILITIES:
    return gpu->svm ? GIVE(to, cl_bitfield, gpu->svm) : CL_INVALID_VALUE;
  default:
    return next.clGetDeviceInfo(device, name, size, value, length);
  }
  /* clang-format on */
}

static cl_int platform_info(cl_platform_id platform, cl_platform_info name, size_t size,
                            void *value, size_t *length) {
  if (name != CL_PLATFORM_NAME && name != CL_PLATFORM_VERSION)
    return next.clGetPlatformInfo(platform, name, size, value, length);
  return give_text((reply){size, value, length},
                   name == CL_PLATFORM_NAME ? gpu->platform : gpu->version);
}

static cl_int group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                         size_t size, void *value, size_t *length) {
  if (name == CL_KERNEL_WORK_GROUP_SIZE)
    return GIVE(((reply){size, value, length}), size_t, gpu->group_size);
  return next.clGetKernelWorkGroupInfo(kernel, device, name, size, value, length);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset,
                     const size_t *global, const size_t *group, cl_uint waits,
                     const cl_event *wait_list, cl_event *event) {
  size_t items = 1;
  for (cl_uint axis = 0; group && axis < axes; axis++)
    items *= group[axis];
  if (items > gpu->group_size)
    return CL_INVALID_WORK_GROUP_SIZE;
  cl_ulong local_bytes = 0;
  next.clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
                                &local_bytes, NULL);
  if (local_bytes > gpu->local_bytes)
    return CL_OUT_OF_RESOURCES;
  return next.clEnqueueNDRangeKernel(queue, kernel, axes, offset, global, group, waits, wait_list,
                                     event);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                            cl_int *status) {
  /* The driver refuses a size of 0 with the same code as one that is too large. */
  return next.clCreateBuffer(context, flags, bytes > gpu->buffer_bytes ? 0 : bytes, host, status);
}

/* The runner passes one string, which ends with a zero. */
static cl_program with_prelude(cl_context context, cl_uint count, const char **strings,
                               const size_t *lengths, cl_int *status) {
  if (count != 1 || lengths)
    abort();
  return next.clCreateProgramWithSource(
      context, 2, (const char *[]){toward_zero_prelude, strings[0]}, NULL, status);
}

static cl_int unknown_device_info(cl_device_id device, cl_device_info name, size_t size,
                                  void *value, size_t *length) {
  reply to = {size, value, length};
  if (name == CL_DEVICE_NAME || name == CL_DEVICE_VENDOR)
    return give_text(to, "Unknown");
  if (name == CL_DEVICE_TYPE)
    return GIVE(to, cl_bitfield, CL_DEVICE_TYPE_GPU);
  cl_int status = next.clGetDeviceInfo(device, name, size, value, length);
  if (name == CL_DEVICE_EXTENSIONS && value && status == CL_SUCCESS)
    for (char *found = value; (found = strstr(found, "cl_nv_"));)
      memset(found, ' ', strcspn(found, " "));
  return status;
}

void install_profile(dispatch *table) {
  next = *table;
  if (setting_is("profile", "unknown")) {
    table->clGetDeviceInfo = unknown_device_info;
    return;
  }
  for (size_t at = 0; at < sizeof profiles / sizeof *profiles; at++)
    if (setting_is("profile", profiles[at].key))
      gpu = &profiles[at];
  if (!gpu) {
    fprintf(stderr, "the test layer has no profile called %s\n", setting("profile"));
    abort();
  }
  table->clGetDeviceInfo = device_info;
  table->clGetPlatformInfo = platform_info;
  table->clGetKernelWorkGroupInfo = group_info;
  table->clEnqueueNDRangeKernel = launch;
  table->clCreateBuffer = create_buffer;
  if (!(gpu->floats & CL_FP_ROUND_TO_NEAREST))
    table->clCreateProgramWithSource = with_prelude;
}
