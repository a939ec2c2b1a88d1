/* Allocates dma-bufs from Linux's system heap, whose pages the host caches, and maps them. */
#include "memory/import/external.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/dma-buf.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#define HEAP "/dev/dma_heap/system"

/* The request that <linux/dma-heap.h> declares. Many boards' kernel headers are older than that. */
typedef struct {
  uint64_t bytes;
  uint32_t descriptor, descriptor_flags;
  uint64_t heap_flags;
} heap_allocation;

#define DMA_HEAP_IOCTL_ALLOC _IOWR('H', 0, heap_allocation)

/* Allocating needs no right to write, and Android grants none. */
static int open_heap(failure *error) {
  int heap = open(HEAP, O_RDONLY | O_CLOEXEC);
  if (heap < 0)
    fail(error, "cannot open the heap " HEAP ": %s", strerror(errno));
  return heap;
}

static const char *load(void) {
  static failure reason;
  reason.failed = false;
  int heap = open_heap(&reason);
  if (heap < 0)
    return reason.message;
  close(heap);
  return NULL;
}

/* The kernel asks callers to repeat a request that was interrupted. */
static bool request(int descriptor, unsigned code, void *argument, const char *name,
                    failure *error) {
  while (ioctl(descriptor, code, argument) != 0)
    if (errno != EINTR && errno != EAGAIN)
      return fail(error, "%s failed: %s", name, strerror(errno));
  return true;
}

/* mmap aligns only to the host's page, so this maps into a longer range, and trims its ends. */
static bool map_aligned(external_memory *memory, failure *error) {
  size_t spare = memory->alignment, length = memory->bytes + spare;
  char *range = mmap(NULL, length, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  size_t before = (spare - (uintptr_t)range % spare) % spare;
  if (range == MAP_FAILED || mmap(range + before, memory->bytes, PROT_READ | PROT_WRITE,
                                  MAP_SHARED | MAP_FIXED, memory->descriptor, 0) == MAP_FAILED) {
    fail(error, "cannot map a dma-buf of %zu bytes: %s", memory->bytes, strerror(errno));
    if (range != MAP_FAILED)
      munmap(range, length);
    return false;
  }
  memory->address = range + before;
  if (before)
    munmap(range, before);
  munmap(memory->address + memory->bytes, spare - before);
  return true;
}

static bool allocate(external_memory *memory, failure *error) {
  int heap = open_heap(error);
  if (heap < 0)
    return false;
  memory->bytes = (memory->bytes + memory->alignment - 1) / memory->alignment * memory->alignment;
  heap_allocation wanted = {memory->bytes, .descriptor_flags = O_RDWR | O_CLOEXEC};
  if (request(heap, DMA_HEAP_IOCTL_ALLOC, &wanted, "DMA_HEAP_IOCTL_ALLOC on " HEAP, error))
    memory->descriptor = (int)wanted.descriptor;
  close(heap);
  return memory->descriptor >= 0 && map_aligned(memory, error);
}

static bool synchronize(const external_memory *memory, unsigned edge, bool writes, failure *error) {
  struct dma_buf_sync sync = {edge | (writes ? DMA_BUF_SYNC_WRITE : DMA_BUF_SYNC_READ)};
  return request(memory->descriptor, DMA_BUF_IOCTL_SYNC, &sync, "DMA_BUF_IOCTL_SYNC", error);
}

static bool begin_access(external_memory *memory, bool writes, failure *error) {
  return synchronize(memory, DMA_BUF_SYNC_START, writes, error);
}

static bool end_access(external_memory *memory, bool writes, failure *error) {
  return synchronize(memory, DMA_BUF_SYNC_END, writes, error);
}

static void free_dma_buf(external_memory *memory) {
  if (memory->address)
    munmap(memory->address, memory->bytes);
  if (memory->descriptor >= 0)
    close(memory->descriptor);
}

const external_allocator dma_buf_allocator = {load, allocate, begin_access, end_access,
                                              free_dma_buf};
