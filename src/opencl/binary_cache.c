/* The file is a row of entries: a header, and then the binary. Drivers crash on damaged binaries,
   so they see none whose hash is wrong. Only one worker uses the file at a time. */
#include "opencl/binary_cache.h"

#include "base/heap.h"
#include "base/random.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Past this, the cache starts again: the cases that filled it are probably finished. */
enum { MOST_BYTES = 128 << 20 };

typedef struct {
  uint64_t key, length, hash;
} entry_header;

static int cache = -1;

void binary_cache_attach(int descriptor) {
  struct stat status;
  cache = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? descriptor : -1;
}

bool binary_cache_is_on(void) {
  const char *setting = getenv("CLSUITE_CACHE");
  return cache >= 0 && !(setting && !setting[0]);
}

/* Returns where the key's entry starts, or else where the whole entries end. */
static off_t find(uint64_t key, entry_header *header, bool *is_found) {
  off_t at = 0, end = lseek(cache, 0, SEEK_END);
  *is_found = false;
  while (pread(cache, header, sizeof *header, at) == sizeof *header &&
         header->length <= (uint64_t)(end - at) - sizeof *header &&
         !(*is_found = header->key == key))
    at += (off_t)(sizeof *header + header->length);
  return at;
}

bool binary_cache_load(uint64_t key, text *binary) {
  entry_header header;
  bool is_whole = false;
  off_t start = find(key, &header, &is_whole) + (off_t)sizeof header;
  if (!is_whole)
    return false;
  size_t length = (size_t)header.length;
  char *bytes = heap_allocate(length, 1);
  is_whole = pread(cache, bytes, length, start) == (ssize_t)length &&
             hash_bytes(key, bytes, length) == header.hash;
  if (is_whole)
    text_add_bytes(binary, bytes, length);
  free(bytes);
  return is_whole;
}

void binary_cache_store(uint64_t key, const void *binary, size_t length) {
  entry_header header;
  bool is_found = false;
  off_t start =
      find(key, &header, &is_found); /* an entry that is there did not load, and is replaced */
  start = start > MOST_BYTES ? 0 : start;
  header = (entry_header){key, length, hash_bytes(key, binary, length)};
  if (ftruncate(cache, start) == 0 && pwrite(cache, &header, sizeof header, start) == sizeof header)
    (void)!pwrite(cache, binary, length, start + (off_t)sizeof header);
}
