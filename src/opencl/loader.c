/* Finds an OpenCL library that works. */
#include "base/text.h"
#include "opencl/api.h"

#include <dlfcn.h>
#include <string.h>

opencl_api cl;

#ifdef __LP64__
#define LIBRARY_FOLDER "/lib64/"
#else
#define LIBRARY_FOLDER "/lib/"
#endif

#define VENDOR_LIBRARIES(root)                                                                     \
  root LIBRARY_FOLDER "libOpenCL.so", root LIBRARY_FOLDER "egl/libGLES_mali.so",                   \
      root LIBRARY_FOLDER "libPVROCL.so"

static const char *const usual_libraries[] = {
#ifndef __ANDROID__
    "libOpenCL.so.1",
#endif
    "libOpenCL.so",
    "libOpenCL-pixel.so",
#ifdef __ANDROID__
    VENDOR_LIBRARIES("/vendor"),
    VENDOR_LIBRARIES("/system/vendor"),
    VENDOR_LIBRARIES("/system"),
#endif
    NULL};

#define FUNCTION_FACTS(name, required) {"cl" #name, offsetof(opencl_api, name), required},
static const struct {
  const char *name;
  size_t offset;
  bool is_required;
} functions[] = {EACH_OPENCL_FUNCTION(FUNCTION_FACTS)};

static void *library;
static void *(*shim_symbol)(const char *name); /* NULL unless the library is a Pixel's shim */

void *opencl_symbol(const char *name) {
  return shim_symbol ? shim_symbol(name) : dlsym(library, name);
}

/* A library that was opened stays open: drivers start threads, and do not survive unloading. */
static bool try_library(const char *path, text *attempts) {
  library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (!library) {
    text_format(attempts, "\n%s", dlerror());
    return false;
  }
  /* Pixel phones hide the driver behind a shim, which hands out its functions once enabled. */
  void (*enable)(void) = (void (*)(void))dlsym(library, "enableOpenCL");
  shim_symbol = (void *(*)(const char *))dlsym(library, "loadOpenCLPointer");
  if (enable)
    enable();
  for (size_t at = 0; at < CLS_LENGTH(functions); at++) {
    void *address = opencl_symbol(functions[at].name);
    if (!address && functions[at].is_required) {
      text_format(attempts, "\n%s: has no %s", path, functions[at].name);
      return false;
    }
    memcpy((char *)&cl + functions[at].offset, &address, sizeof address);
  }
  cl_uint platforms = 0;
  if (cl.GetPlatformIDs(0, NULL, &platforms) == CL_SUCCESS && platforms > 0)
    return true;
  text_format(attempts, "\n%s: lists no platform", path);
  return false;
}

bool opencl_load(const char *path, failure *error) {
  text attempts = {0};
  bool loaded = false;
  for (const char *const *each = path ? CLS_WORDS(path) : usual_libraries; *each && !loaded; each++)
    loaded = try_library(*each, &attempts);
  if (!loaded)
    fail(error,
         "no usable OpenCL library; install a driver (pocl-opencl-icd runs on any CPU), or name "
         "one with --opencl-library. Tried:%s",
         text_string(&attempts));
  text_free(&attempts);
  return loaded;
}
