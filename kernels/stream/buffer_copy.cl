/* y = x, bit for bit. The precision gives the size of an element, which travels as an integer. */
#include "common/stream.cl"

#if defined(PRECISION_FP16)
#define BITS(n) PACKED(n)
#elif defined(PRECISION_FP64)
#define BITS(n) WIDE(ulong, n)
#else
#define BITS(n) WIDE(uint, n)
#endif

#define COPY(n, i) WRITE_OUTPUT(*(global const BITS(n) *)(x + (i)), (global BITS(n) *)(y + (i)))

kernel void buffer_copy(global const BITS(1) *restrict x, global BITS(1) *restrict y,
                        index_t bytes) {
  const index_t n = bytes / sizeof(BITS(1));
  STREAM(n, COPY);
  if (get_global_id(0) == 0)
    for (index_t at = n * sizeof(BITS(1)); at < bytes; at++)
      ((global uchar *)y)[at] = ((global const uchar *)x)[at];
}
