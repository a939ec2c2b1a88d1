/* Allocates and locks Android's hardware buffers. They came with Android 8, and the program also
   starts on Android 7 and on Linux, so their library is opened at run time and declared here. */
#include "memory/import/external.h"

#include <dlfcn.h>

#define LIBRARY "libnativewindow.so"

/* From the NDK's android/hardware_buffer.h. A blob is `width` bytes without a pixel format. */
enum {
  FORMAT_BLOB = 0x21,
  USAGE_CPU_READ_OFTEN = 3,
  USAGE_CPU_WRITE_OFTEN = 3 << 4,
  USAGE_GPU_DATA_BUFFER = 1 << 24,
  NO_FENCE = -1
};

typedef struct {
  uint32_t width, height, layers, format;
  uint64_t usage;
  uint32_t stride, reserved;
  uint64_t reserved_too;
} description;

static struct {
  int (*allocate)(const description *wanted, void **handle);
  int (*lock)(void *handle, uint64_t usage, int32_t fence, const void *rectangle, void **address);
  int (*unlock)(void *handle, int32_t *fence);
  void (*release)(void *handle);
} android;

static const char *load(void) {
  static failure reason;
  static void *library;
  if (!library && !(library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL))) {
    fail(&reason, "hardware buffers need Android 8 or later: %s", dlerror());
    return reason.message;
  }
  bool is_whole = (android.allocate = dlsym(library, "AHardwareBuffer_allocate")) &&
                  (android.lock = dlsym(library, "AHardwareBuffer_lock")) &&
                  (android.unlock = dlsym(library, "AHardwareBuffer_unlock")) &&
                  (android.release = dlsym(library, "AHardwareBuffer_release"));
  return is_whole ? NULL : LIBRARY " has no hardware buffers";
}

static bool succeeded(int status, const char *call, failure *error) {
  return status == 0 || fail(error, "%s failed with error %d", call, status);
}

/* Memory that the host uses "often" is cached. */
static bool allocate(external_memory *memory, failure *error) {
  description wanted = {.width = (uint32_t)memory->bytes,
                        .height = 1,
                        .layers = 1,
                        .format = FORMAT_BLOB,
                        .usage =
                            USAGE_CPU_READ_OFTEN | USAGE_CPU_WRITE_OFTEN | USAGE_GPU_DATA_BUFFER};
  if (wanted.width != memory->bytes)
    return fail(error, "a hardware buffer holds less than 4 GiB");
  return succeeded(android.allocate(&wanted, &memory->handle), "AHardwareBuffer_allocate", error);
}

static bool lock(external_memory *memory, bool writes, failure *error) {
  void *address = NULL;
  int status = android.lock(memory->handle, writes ? USAGE_CPU_WRITE_OFTEN : USAGE_CPU_READ_OFTEN,
                            NO_FENCE, NULL, &address);
  memory->address = address;
  return succeeded(status, "AHardwareBuffer_lock", error);
}

/* With no fence to give back, the call waits until the memory is up to date. */
static bool unlock(external_memory *memory, bool writes, failure *error) {
  (void)writes;
  memory->address = NULL;
  return succeeded(android.unlock(memory->handle, NULL), "AHardwareBuffer_unlock", error);
}

static void release(external_memory *memory) {
  if (memory->handle)
    android.release(memory->handle);
}

const external_allocator hardware_buffer_allocator = {load, allocate, lock, unlock, release};
