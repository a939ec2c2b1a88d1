/* A vendor's OpenCL library, which hands the work to REAL_LIBRARY. -DVERSION=110 or 120 makes it
   that old, and 110 embedded too; -DNO_PLATFORMS makes it empty; -DPIXEL hides it behind Google's
   shim. */
#include "opencl/api.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#ifndef REAL_LIBRARY
#define REAL_LIBRARY "libOpenCL.so.1"
#endif
#ifndef VERSION
#define VERSION 300
#endif

#define REAL(name) ((__typeof__(cl##name) *)real("cl" #name))

static void *real(const char *name) {
  return dlsym(dlopen(REAL_LIBRARY, RTLD_NOW | RTLD_LOCAL), name);
}

static cl_int no_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
  (void)room, (void)platforms;
  *count = 0;
  return CL_SUCCESS;
}

static cl_int old_device_info(cl_device_id id, cl_device_info name, size_t room, void *answer,
                              size_t *length) {
  const char *words = NULL;
  if (name == CL_DEVICE_VERSION)
    words = VERSION == 110 ? "OpenCL 1.1 mock" : "OpenCL 1.2 mock";
  if (name == CL_DEVICE_PROFILE && VERSION == 110)
    words = "EMBEDDED_PROFILE";
  if (name == CL_DEVICE_EXTENSIONS && VERSION == 110)
    words = "";
  if (!words)
    return name > (VERSION == 110 ? CL_DEVICE_OPENCL_C_VERSION : CL_DEVICE_PRINTF_BUFFER_SIZE)
               ? CL_INVALID_VALUE
               : REAL(GetDeviceInfo)(id, name, room, answer, length);
  if (length)
    *length = strlen(words) + 1;
  snprintf(answer, room, "%s", words);
  return CL_SUCCESS;
}

static void *map_of_1_1(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                        size_t offset, size_t bytes, cl_uint count, const cl_event *waits,
                        cl_event *event, cl_int *status) {
  *status = CL_INVALID_VALUE;
  return flags & CL_MAP_WRITE_INVALIDATE_REGION
             ? NULL
             : REAL(EnqueueMapBuffer)(queue, buffer, blocks, flags, offset, bytes, count, waits,
                                      event, status);
}

static cl_int build_of_1_1(cl_program program, cl_uint count, const cl_device_id *devices,
                           const char *options, void (*notify)(cl_program, void *), void *context) {
  char older[8192];
  snprintf(older, sizeof older, "%s -cl-std=CL1.1", options ? options : "");
  return REAL(BuildProgram)(program, count, devices, older, notify, context);
}

static void *find(const char *name) {
  bool is_empty = false;
#ifdef NO_PLATFORMS
  is_empty = true;
#endif
  if (is_empty && strcmp(name, "clGetPlatformIDs") == 0)
    return (void *)no_platforms;
  if ((VERSION < 200 && strstr(name, "SVM")) || (VERSION < 120 && strstr(name, "WithWaitList")))
    return NULL;
  if (VERSION < 200 && strcmp(name, "clGetDeviceInfo") == 0)
    return (void *)old_device_info;
  if (VERSION < 120 && strcmp(name, "clEnqueueMapBuffer") == 0)
    return (void *)map_of_1_1;
  if (VERSION < 120 && strcmp(name, "clBuildProgram") == 0)
    return (void *)build_of_1_1;
  return real(name);
}

#ifdef PIXEL
static bool is_enabled;

void enableOpenCL(void) {
  is_enabled = true;
}

void *loadOpenCLPointer(const char *name) {
  return is_enabled ? find(name) : NULL;
}
#else
/* dlsym gives what an indirect function's resolver returns, so NULL makes the symbol absent. */
#define EXPORT(name, required)                                                                     \
  static __typeof__(cl##name) *find_##name(void) {                                                 \
    return (__typeof__(cl##name) *)find("cl" #name);                                               \
  }                                                                                                \
  __typeof__(cl##name) cl##name __attribute__((ifunc("find_" #name)));
EACH_OPENCL_FUNCTION(EXPORT)
#endif
