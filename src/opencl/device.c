/* Lists the devices, and queries their names, limits and features. */
#include "opencl/device.h"

#include "base/heap.h"
#include "base/utf8.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_HANDLES = 64, LONGEST_ANSWER = 65536 };

typedef struct {
  device *target;
  failure *error;
  char *answer; /* LONGEST_ANSWER bytes */
} device_query;

static bool query_info(device_query *query, cl_device_info name, size_t bytes, void *answer) {
  return OPENCL(query->error, GetDeviceInfo, query->target->id, name, bytes, answer, NULL);
}

#define DEFINE_QUERY(function, type)                                                               \
  static type function(device_query *query, cl_device_info name) {                                 \
    type answer = 0;                                                                               \
    return query_info(query, name, sizeof answer, &answer) ? answer : 0;                           \
  }
DEFINE_QUERY(query_uint, cl_uint)
DEFINE_QUERY(query_ulong, cl_ulong)
DEFINE_QUERY(query_size, size_t)

/* Drivers pad their names with spaces. */
static void copy_trimmed(device_query *query, char *target, size_t bytes) {
  query->answer[LONGEST_ANSWER - 1] = '\0';
  snprintf(target, bytes, "%s", query->answer + strspn(query->answer, " "));
  for (size_t end = strlen(target); end > 0 && isspace((unsigned char)target[end - 1]); end--)
    target[end - 1] = '\0';
  utf8_repair(target);
  query->answer[0] = '\0';
}

static void query_text(device_query *query, cl_device_info name, char *target, size_t bytes) {
  query_info(query, name, LONGEST_ANSWER, query->answer);
  copy_trimmed(query, target, bytes);
}

static void query_platform(device_query *query, cl_platform_info name, char *target) {
  OPENCL(query->error, GetPlatformInfo, query->target->platform_id, name, LONGEST_ANSWER,
         query->answer, NULL);
  copy_trimmed(query, target, DEVICE_TEXT_BYTES);
}

static void query_names(device_query *query) {
  device *target = query->target;
  query_text(query, CL_DEVICE_NAME, target->name, sizeof target->name);
  query_text(query, CL_DEVICE_VERSION, target->version, sizeof target->version);
  query_text(query, CL_DRIVER_VERSION, target->driver, sizeof target->driver);
  query_text(query, CL_DEVICE_EXTENSIONS, target->facts.extensions,
             sizeof target->facts.extensions);
  query_platform(query, CL_PLATFORM_NAME, target->platform);
  query_platform(query, CL_PLATFORM_VERSION, target->platform_version);
  const char *number = target->version + strlen("OpenCL "); /* then "major.minor" */
  if (isdigit((unsigned char)number[0]) && isdigit((unsigned char)number[2]))
    target->facts.version = (unsigned)(100 * (number[0] - '0') + 10 * (number[2] - '0'));
}

static void query_limits(device_query *query) {
  device *target = query->target;
  cls_device *facts = &target->facts;
  cl_device_type type = query_ulong(query, CL_DEVICE_TYPE);
  target->is_gpu = type & CL_DEVICE_TYPE_GPU;
  facts->is_cpu = (type & CL_DEVICE_TYPE_CPU) && !target->is_gpu; /* simulators claim both */
  facts->compute_units = query_uint(query, CL_DEVICE_MAX_COMPUTE_UNITS);
  facts->vector_width = query_uint(query, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
  facts->max_group_size = query_size(query, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  facts->has_dedicated_local = query_uint(query, CL_DEVICE_LOCAL_MEM_TYPE) == CL_LOCAL;
  facts->local_bytes = query_ulong(query, CL_DEVICE_LOCAL_MEM_SIZE);
  facts->global_bytes = query_ulong(query, CL_DEVICE_GLOBAL_MEM_SIZE);
  facts->max_buffer_bytes = query_ulong(query, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  facts->cache_bytes = query_ulong(query, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  size_t extents[16] = {0};
  query_info(query, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof extents, extents);
  for (size_t axis = 0; axis < 3; axis++)
    facts->max_group_extents[axis] = extents[axis];
  facts->has_images = query_uint(query, CL_DEVICE_IMAGE_SUPPORT);
  if (facts->has_images) {
    facts->max_image_width = query_size(query, CL_DEVICE_IMAGE2D_MAX_WIDTH);
    facts->max_image_height = query_size(query, CL_DEVICE_IMAGE2D_MAX_HEIGHT);
  }
}

static bool only_truncates(cl_device_fp_config modes) {
  return (modes & CL_FP_ROUND_TO_ZERO) && !(modes & CL_FP_ROUND_TO_NEAREST);
}

static void query_arithmetic(device_query *query) {
  cls_device *facts = &query->target->facts;
  char profile[32];
  query_text(query, CL_DEVICE_PROFILE, profile, sizeof profile);
  bool is_embedded = strstr(profile, "EMBEDDED"), has_fp16 = device_computes_in(facts, CLS_FP16);
  facts->has_int64 = !is_embedded || strstr(facts->extensions, "cles_khr_int64");
  facts->has_fp64 = strstr(facts->extensions, "cl_khr_fp64");
  cl_device_fp_config floats = query_ulong(query, CL_DEVICE_SINGLE_FP_CONFIG);
  cl_device_fp_config halves = has_fp16 ? query_ulong(query, CL_DEVICE_HALF_FP_CONFIG) : 0;
  facts->rounds_toward_zero = only_truncates(floats);
  facts->halves_round_toward_zero = only_truncates(has_fp16 ? halves : floats);
  facts->flushes_half_subnormals = (has_fp16 || is_embedded) && !(halves & CL_FP_DENORM);
  /* OpenCL requires CL_FP_FMA of any device with fp64. */
  facts->native_fma = (halves & CL_FP_FMA ? CLS_BIT(CLS_FP16) : 0) |
                      (floats & CL_FP_FMA ? CLS_BIT(CLS_FP32) : 0) |
                      (facts->has_fp64 ? CLS_BIT(CLS_FP64) : 0);
}

/* Queries that a driver may refuse: deprecated ones, and those of extensions. */
static void query_extras(device_query *query) {
  device *target = query->target;
  cls_device *facts = &target->facts;
  target->shares_host_memory = facts->is_cpu || query_uint(query, CL_DEVICE_HOST_UNIFIED_MEMORY);
  if (strstr(facts->extensions, "cl_nv_device_attribute_query"))
    facts->sub_group_size = query_uint(query, CL_DEVICE_WARP_SIZE_NV);
  else if (strstr(facts->extensions, "cl_amd_device_attribute_query"))
    facts->sub_group_size = query_uint(query, CL_DEVICE_WAVEFRONT_WIDTH_AMD);
  target->timer_tick =
      1e-9 * fmax(1, (double)query_size(query, CL_DEVICE_PROFILING_TIMER_RESOLUTION));
  if (facts->sub_group_size == 0)
    facts->sub_group_size = 1;
  cl_uint address[4] = {0}; /* domain, bus, device, function */
  target->has_pci_address = strstr(facts->extensions, "cl_khr_pci_bus_info") &&
                            query_info(query, 0x410F /* CL_DEVICE_PCI_BUS_INFO_KHR */, 16, address);
  target->pci_domain = address[0];
  target->pci_bus = address[1];
  target->pci_device = address[2];
}

/* A device that cannot be described is left out, so that one broken driver hides no other. */
static void add_device(device_list *found, cl_platform_id platform, cl_device_id id,
                       failure *first_error) {
  device *target = APPEND(found->items, found->count);
  target->platform_id = platform;
  target->id = id;
  target->index = found->count - 1;
  failure cause = {0}, ignored = {0};
  device_query query = {target, &cause, heap_allocate(LONGEST_ANSWER, 1)};
  query_names(&query);
  query_limits(&query);
  query_arithmetic(&query);
  query.error = &ignored;
  query_extras(&query);
  free(query.answer);
  if (cause.failed) {
    found->count--;
    fail(first_error, "%s", cause.message);
  }
}

bool devices_list(const char *library, device_list *found, failure *error) {
  *found = (device_list){0};
  return opencl_load(library, error) && devices_list_loaded(found, error);
}

bool devices_list_loaded(device_list *found, failure *error) {
  *found = (device_list){0};
  cl_platform_id platforms[MOST_HANDLES];
  cl_uint platform_count = 0;
  if (!OPENCL(error, GetPlatformIDs, MOST_HANDLES, platforms, &platform_count))
    return false;
  failure cause = {0};
  for (size_t platform = 0; platform < platform_count && platform < MOST_HANDLES; platform++) {
    cl_device_id ids[MOST_HANDLES];
    cl_uint count = 0;
    if (!OPENCL(&cause, GetDeviceIDs, platforms[platform], CL_DEVICE_TYPE_ALL, MOST_HANDLES, ids,
                &count))
      continue;
    for (size_t at = 0; at < count && at < MOST_HANDLES; at++)
      add_device(found, platforms[platform], ids[at], &cause);
  }
  return found->count > 0 ||
         fail(error, "no OpenCL platform has a usable device. %s", cause.message);
}

const char *device_lacks_type(const cls_device *facts, cls_type type) {
  if (type == CLS_FP64 && !facts->has_fp64)
    return "the device has no fp64";
  if ((type == CLS_INT64 || type == CLS_UINT64) && !facts->has_int64)
    return "the device has no 64-bit integers";
  return NULL;
}

bool device_computes_in(const cls_device *facts, cls_type type) {
  return type == CLS_FP16 ? strstr(facts->extensions, "cl_khr_fp16") != NULL
                          : !device_lacks_type(facts, type);
}

bool device_has_extension(const device *target, const char *name) {
  const char *all = target->facts.extensions;
  size_t length = strlen(name);
  for (const char *found = all; (found = strstr(found, name)); found += length)
    if ((found == all || found[-1] == ' ') && (found[length] == ' ' || !found[length]))
      return true;
  return false;
}

/* OpenCL 3.0 has the query, and cl_khr_extended_versioning gives it to earlier drivers. */
cl_version device_extension_version(const device *target, const char *name) {
  cl_name_version *listed = heap_allocate(LONGEST_ANSWER, 1);
  size_t bytes = 0;
  cl_version version = 0;
  if (cl.GetDeviceInfo(target->id, CL_DEVICE_EXTENSIONS_WITH_VERSION, LONGEST_ANSWER, listed,
                       &bytes) == CL_SUCCESS)
    for (size_t at = 0; at < bytes / sizeof *listed; at++)
      if (strncmp(listed[at].name, name, sizeof listed[at].name) == 0)
        version = listed[at].version;
  free(listed);
  return version;
}

void *opencl_function(const device *target, const char *name) {
  void *exported = opencl_symbol(name);
  if (exported || target->facts.version < 120 || !cl.GetExtensionFunctionAddressForPlatform)
    return exported;
  return cl.GetExtensionFunctionAddressForPlatform(target->platform_id, name);
}
