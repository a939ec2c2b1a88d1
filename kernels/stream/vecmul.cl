/* c = a b, element by element, with a group for each tile of tile_walk.cl.

   It takes that file's -D names, and BYPASS_CACHE (the knob `bypass`) for non-temporal stores.
   benchmarks/common/stream.c sets them. */
#include "common/types.cl"

typedef struct {
  global const storage *a, *b;
  global storage *c;
} walk;

#include "common/tile_walk.cl"

INLINED void visit_vector(walk *arrays, size_t at) {
  STORE_OUTPUT(WIDTH, LOAD_ALIGNED(WIDTH, arrays->a, at) * LOAD_ALIGNED(WIDTH, arrays->b, at),
               arrays->c, at);
}

INLINED void visit_element(walk *arrays, index_t at) {
  STORE_OUTPUT(1, LOAD_ALIGNED(1, arrays->a, at) * LOAD_ALIGNED(1, arrays->b, at), arrays->c, at);
}

kernel void vecmul(global const storage *restrict a, global const storage *restrict b,
                   global storage *restrict c, index_t n) {
  walk arrays = {a, b, c};
  walk_tile(&arrays, own_tile(), n);
}
