/* Allocation of the runner's own bookkeeping, where running out of memory ends the process. */
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include <stddef.h>

/* Zeroed memory for `count` items. */
void *heap_allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* Makes room for item number `count` in an array that only ever grew through this call. */
void *heap_grow(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

void *heap_resize(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* Appends a zeroed item to such an array, and evaluates to its address. */
#define APPEND(items, count)                                                                       \
  ((items) = heap_grow((items), (count), sizeof *(items)), &(items)[(count)++])

/* Many allocations that are freed together. A zeroed arena is empty. */
typedef struct {
  struct arena_block *newest;
} arena;

void *arena_allocate(arena *pool, size_t count, size_t size) __attribute__((returns_nonnull));
char *arena_copy(arena *pool, const char *string) __attribute__((returns_nonnull));
void arena_free(arena *pool);

#endif
