/* y = x, bit for bit, with a group for each tile of tile_walk.cl. The precision only gives the size
   of an element, which is copied as an integer. Work-item 0 copies the bytes after the last one.

   It takes tile_walk.cl's -D names, and BYPASS_CACHE (the knob `bypass`) for non-temporal stores.
   benchmarks/common/stream.c sets them. */
#include "common/types.cl"

#if defined(PRECISION_FP16)
typedef PACKED(1) element_bits;
typedef PACKED(WIDTH) vector_bits;
#elif defined(PRECISION_FP64)
typedef ulong element_bits;
typedef WIDE(ulong, WIDTH) vector_bits;
#else
typedef uint element_bits;
typedef WIDE(uint, WIDTH) vector_bits;
#endif

typedef struct {
  global const element_bits *x;
  global element_bits *y;
} walk;

#include "common/tile_walk.cl"

INLINED void visit_vector(walk *arrays, size_t at) {
  WRITE_OUTPUT(*(global const vector_bits *)(arrays->x + at),
               (global vector_bits *)(arrays->y + at));
}

INLINED void visit_element(walk *arrays, index_t at) {
  WRITE_OUTPUT(arrays->x[at], arrays->y + at);
}

kernel void buffer_copy(global const element_bits *restrict x, global element_bits *restrict y,
                        index_t bytes) {
  const index_t n = bytes / sizeof(element_bits);
  walk arrays = {x, y};
  walk_tile(&arrays, own_tile(), n);
  if (get_global_id(0) == 0)
    for (index_t at = n * sizeof(element_bits); at < bytes; at++)
      ((global uchar *)y)[at] = ((global const uchar *)x)[at];
}
