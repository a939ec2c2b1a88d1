/* Checked allocation, growing arrays and arenas. */
#include "base/heap.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 32768 };

struct arena_block {
  struct arena_block *older;
  size_t used, capacity;
  max_align_t data[];
};

static void *checked(void *memory) {
  if (!memory) {
    fputs("runner: out of memory\n", stderr);
    abort();
  }
  return memory;
}

/* Never 0, and small enough that adding a header cannot wrap. */
static size_t bytes_for(size_t count, size_t size) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
    checked(NULL);
  return bytes ? bytes : 1;
}

void *heap_allocate(size_t count, size_t size) {
  return checked(calloc(1, bytes_for(count, size)));
}

void *heap_resize(void *items, size_t count, size_t size) {
  return checked(realloc(items, bytes_for(count, size)));
}

void *heap_grow(void *items, size_t count, size_t size) {
  /* The capacity is the next power of two, so it need not be stored. */
  if ((count & (count - 1)) == 0)
    items = heap_resize(items, count ? 2 * count : 1, size);
  memset((char *)items + count * size, 0, size);
  return items;
}

void *arena_allocate(arena *pool, size_t count, size_t size) {
  const size_t alignment = _Alignof(max_align_t);
  size_t bytes = (bytes_for(count, size) + alignment - 1) / alignment * alignment;
  struct arena_block *block = pool->newest;
  if (!block || block->capacity - block->used < bytes) {
    size_t capacity = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
    block = heap_allocate(1, sizeof *block + capacity);
    block->older = pool->newest;
    block->capacity = capacity;
    pool->newest = block;
  }
  block->used += bytes;
  return (char *)block->data + block->used - bytes;
}

char *arena_copy(arena *pool, const char *string) {
  size_t bytes = strlen(string) + 1;
  return memcpy(arena_allocate(pool, bytes, 1), string, bytes);
}

void arena_free(arena *pool) {
  while (pool->newest) {
    struct arena_block *older = pool->newest->older;
    free(pool->newest);
    pool->newest = older;
  }
}
