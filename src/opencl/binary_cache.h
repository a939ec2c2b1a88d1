/* Program binaries on disk. Nothing here is an error: without the cache, programs are compiled. */
#ifndef OPENCL_BINARY_CACHE_H
#define OPENCL_BINARY_CACHE_H

#include "base/text.h"

/* False when CLSUITE_CACHE is empty, or when there is no home folder. */
bool binary_cache_is_on(void);

/* Adds the binary to `binary` only if the entry is whole. */
bool binary_cache_load(uint64_t key, text *binary);
void binary_cache_store(uint64_t key, const void *binary, size_t length);

#endif
