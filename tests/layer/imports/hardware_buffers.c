/* Android's AHardwareBuffer, for blobs only. The host's copy is protected while it is unlocked. */
#include "imports.h"

#include <errno.h>
#include <sys/mman.h>

enum { BLOB = 0x21, CPU_READ = 0xF, CPU_WRITE = 0xF0, GPU_DATA_BUFFER = 0x1000000 };

typedef struct {
  uint32_t width, height, layers, format;
  uint64_t usage;
  uint32_t stride, rfu0;
  uint64_t rfu1;
} AHardwareBuffer_Desc;

static allocation *find(const void *handle) {
  allocation *each = allocation_after(NULL);
  while (each && (each != handle || each->kind != HARDWARE_BUFFER))
    each = allocation_after(each);
  return each;
}

allocation *hardware_buffer_for_gpu(const void *handle) {
  allocation *self = find(handle);
  return self && (self->usage & GPU_DATA_BUFFER) ? self : NULL;
}

void hardware_buffer_show(allocation *self) {
  mprotect(self->host, self->bytes, PROT_READ | PROT_WRITE);
  memcpy(self->host, self->memory, self->bytes);
}

void hardware_buffer_hide(allocation *self, bool keeps_writes) {
  if (keeps_writes)
    memcpy(self->memory, self->host, self->bytes);
  mprotect(self->host, self->bytes, PROT_NONE);
}

void hardware_buffer_unreference(allocation *self) {
  if (--self->references > 0)
    return;
  munmap(self->host, self->bytes);
  allocation_remove(self);
}

int AHardwareBuffer_allocate(const AHardwareBuffer_Desc *wanted, void **handle) {
  HOLD(imports_lock);
  if (wanted->format != BLOB || !wanted->width || wanted->height != 1 || wanted->layers != 1 ||
      wanted->rfu0 || wanted->rfu1)
    return -EINVAL;
  if (is_refused("allocate"))
    return -ENOMEM;
  allocation *self = *handle = allocation_add(HARDWARE_BUFFER, wanted->width, NULL);
  self->host = mmap(NULL, self->bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  self->usage = wanted->usage;
  self->references = 1;
  return 0;
}

int AHardwareBuffer_lock(void *handle, uint64_t usage, int32_t fence, const void *rectangle,
                         void **address) {
  HOLD(imports_lock);
  allocation *self = find(handle);
  require(fence < 0 && !rectangle, "this layer knows no fences or rectangles");
  bool reads = usage & CPU_READ, writes = usage & CPU_WRITE;
  if (!self || !usage || (usage & ~(uint64_t)(CPU_READ | CPU_WRITE)) || self->is_mapped ||
      (reads && !(self->usage & CPU_READ)) || (writes && !(self->usage & CPU_WRITE)))
    return -EINVAL;
  if (is_refused("begin"))
    return -EIO;
  if (access_begin(self, writes))
    hardware_buffer_show(self);
  else
    mprotect(self->host, self->bytes, PROT_READ | PROT_WRITE);
  *address = self->host;
  return 0;
}

int AHardwareBuffer_unlock(void *handle, int32_t *fence) {
  HOLD(imports_lock);
  allocation *self = find(handle);
  if (!self || (self->accesses == 0 && !setting("omit")))
    return -EINVAL;
  if (is_refused("end"))
    return -EIO;
  hardware_buffer_hide(self, access_end(self, self->host_writes));
  if (fence)
    *fence = -1;
  return 0;
}

void AHardwareBuffer_release(void *handle) {
  HOLD(imports_lock);
  allocation *self = find(handle);
  require(self && self->references > (self->object != NULL),
          "a hardware buffer was released too often");
  hardware_buffer_unreference(self);
}
