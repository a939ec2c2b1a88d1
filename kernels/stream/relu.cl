/* y = max(x, 0), with a group for each tile of tile_walk.cl.

   It takes that file's -D names, and BYPASS_CACHE (the knob `bypass`) for non-temporal stores.
   benchmarks/common/stream.c sets them. */
#include "common/types.cl"

typedef struct {
  global const storage *x;
  global storage *y;
} walk;

#include "common/tile_walk.cl"

INLINED void visit_vector(walk *arrays, size_t at) {
  STORE_OUTPUT(WIDTH, max(LOAD_ALIGNED(WIDTH, arrays->x, at), (real)0), arrays->y, at);
}

INLINED void visit_element(walk *arrays, index_t at) {
  STORE_OUTPUT(1, max(LOAD_ALIGNED(1, arrays->x, at), (real)0), arrays->y, at);
}

kernel void relu(global const storage *restrict x, global storage *restrict y, index_t n) {
  walk arrays = {x, y};
  walk_tile(&arrays, own_tile(), n);
}
