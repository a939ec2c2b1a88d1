/* The table of allocations, the rules for the host's access to one, and the count of leaks. */
#include "imports.h"

#include <dirent.h>
#include <unistd.h>

enum { MOST = 1024 };

pthread_mutex_t imports_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static allocation allocations[MOST];
static unsigned added;

allocation *allocation_add(allocation_kind kind, size_t bytes, void *host_array) {
  allocation *self = allocations;
  while (self->kind)
    require(++self < allocations + MOST, "too many allocations for this layer");
  *self = (allocation){kind, bytes, host_array ? host_array : calloc(bytes, 1),
                       .drivers_descriptor = -1};
  added++;
  return self;
}

void allocation_remove(allocation *self) {
  if (self->kind != HOST_ARRAY)
    free(self->memory);
  *self = (allocation){0};
}

allocation *allocation_after(allocation *last) {
  for (allocation *each = last ? last + 1 : allocations; each < allocations + MOST; each++)
    if (each->kind)
      return each;
  return NULL;
}

allocation *allocation_of_object(cl_mem object) {
  allocation *each = allocation_after(NULL);
  while (each && (!object || each->object != object))
    each = allocation_after(each);
  return each;
}

bool is_omitted(const char *call) {
  return setting_is("omit", call);
}

bool is_refused(const char *call) {
  static _Atomic unsigned calls;
  return setting_is("refuse", call) && ++calls > setting_number("after", 0);
}

static void maintain_caches(void) {
  if (setting("maintenance"))
    usleep((useconds_t)(1e6 * setting_number("maintenance", 0)));
}

bool access_begin(allocation *self, bool writes) {
  self->host_writes = writes;
  if (is_omitted(writes ? "begin-write" : "begin-read"))
    return false;
  maintain_caches();
  self->accesses++;
  self->is_undefined |= self->is_acquired || self->unfinished;
  if (self->is_undefined)
    memset(self->memory, GARBAGE, self->bytes);
  return true;
}

bool access_end(allocation *self, bool writes) {
  if (is_omitted(writes ? "end-write" : "end-read") || self->accesses == 0)
    return false;
  maintain_caches();
  self->accesses--;
  self->is_undefined |= writes != self->host_writes;
  return writes;
}

/* The kernel lists descriptors and mappings by the name that dma_heap.c gives its files. */
static unsigned count_descriptors(void) {
  unsigned count = 0;
  DIR *folder = opendir("/proc/self/fd");
  for (struct dirent *each; (each = readdir(folder));) {
    char target[256] = "";
    if (readlinkat(dirfd(folder), each->d_name, target, sizeof target - 1) > 0)
      count += strstr(target, "memfd:mock-") != NULL;
  }
  closedir(folder);
  return count;
}

static unsigned count_mappings(void) {
  unsigned count = 0;
  FILE *file = fopen("/proc/self/maps", "r");
  for (char line[4096]; fgets(line, sizeof line, file);)
    count += strstr(line, "memfd:mock-") != NULL;
  fclose(file);
  return count;
}

void report_leaks(void) {
  HOLD(imports_lock);
  unsigned objects = 0, hardware_buffers = 0;
  for (allocation *each = NULL; (each = allocation_after(each));) {
    objects += each->object != NULL;
    hardware_buffers += each->kind == HARDWARE_BUFFER;
  }
  trace("imports allocations=%u descriptors=%u mappings=%u hardware_buffers=%u objects=%u", added,
        count_descriptors(), count_mappings(), hardware_buffers, objects);
}
