/* The tuned local response normalisation: y = x (2 + 0.001 s)^-0.75, where s sums the squares of
   `span` rows around the element.

   With a span over 1 it is a stencil of span x 1, and takes the -D names of stencil.cl. With a span
   of 1 it is element-wise, with a group for each tile, and takes those of tile_walk.cl and
   BYPASS_CACHE (the `bypass` knob). src/benchmarks/image/lrn.c chooses. */
#include "image/lrn_response.cl"

#ifdef FILTER_ROWS
#define USES_CENTRE true
#include "image/stencil.cl"

INLINED pixels add_tap(pixels sum, pixels value, real weight) {
  return sum + value * value;
}

INLINED pixels finish_sum(pixels sum, pixels centre) {
  return RESPONSE(WIDTH, centre, sum);
}
#else
typedef struct {
  global const storage *x;
  global storage *y;
} walk;

#include "common/tile_walk.cl"

INLINED void visit_vector(walk *arrays, size_t at) {
  const REAL(WIDTH) value = LOAD_INPUT(WIDTH, arrays->x, at);
  STORE_OUTPUT(WIDTH, RESPONSE(WIDTH, value, (value * value)), arrays->y, at);
}

INLINED void visit_element(walk *arrays, index_t at) {
  const real value = LOAD_INPUT(1, arrays->x, at);
  STORE_OUTPUT(1, RESPONSE(1, value, (value * value)), arrays->y, at);
}

kernel void lrn(global const storage *restrict x, global storage *restrict y, index_t n) {
  walk arrays = {x, y};
  walk_tile(&arrays, own_tile(), n);
}
#endif
