/* Asks a CPU to bring a cache line near. Any address will do, even one past a buffer's end. */
#ifndef PREFETCH_CL
#define PREFETCH_CL

/* OpenCL's own prefetch does nothing on PoCL. */
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define PREFETCH(p) __builtin_prefetch((const void *)(size_t)(p), 0, 2)
#else
#define PREFETCH(p)
#endif

#endif
