/* Program binaries that the workers of one run share, so that each program is compiled once. None
   outlives the run, since a driver's compiler can change while its version strings stay. Nothing
   here is an error: without the cache, programs are compiled. */
#ifndef OPENCL_BINARY_CACHE_H
#define OPENCL_BINARY_CACHE_H

#include "base/text.h"

/* The cache is the file behind this descriptor. Until this is called, there is none. */
void binary_cache_attach(int descriptor);

/* False also when CLSUITE_CACHE is empty. */
bool binary_cache_is_on(void);

/* Adds the binary to `binary` only if the entry is whole. */
bool binary_cache_load(uint64_t key, text *binary);
void binary_cache_store(uint64_t key, const void *binary, size_t length);

#endif
