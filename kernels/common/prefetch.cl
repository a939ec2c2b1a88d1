/* Asks a CPU to bring a cache line near. Any address will do, even one past a buffer's end. */
#ifndef PREFETCH_CL
#define PREFETCH_CL

/* OpenCL's own prefetch does nothing on PoCL. A locality of 3 means the first cache, and 2 the
   second. */
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__) || defined(__arm__))
#define FETCH_LINE(address, locality) __builtin_prefetch((const void *)(address), 0, locality)
#else
#define FETCH_LINE(address, locality) (void)0
#endif

/* For data that the next tile needs, which should not push this tile's out of the first cache. */
#define PREFETCH(pointer) FETCH_LINE((size_t)(pointer), 2)

/* For input read from start to end: a CPU's own prefetcher stops at each page, and falls behind a
   loop with much arithmetic. */
#define READ_AHEAD(pointer) FETCH_LINE((size_t)(pointer) + 3072, 3)

#endif
