/* Walks a flat array at the speed of memory, and calls the including file's functions on it.

   A group takes a tile of GROUP x UNROLL vectors, with neighbouring work-items on neighbouring
   vectors. A GPU gets wide groups and few vectors each; a CPU gets groups of one, each with a long
   run. With GROUP 4 and UNROLL 2, the work-item that takes each vector is:

     | 0 1 2 3 0 1 2 3 | 0 1 2 3 0 1 2 3 | 0 1 2 . . |    the dots are the tail: fewer than WIDTH
       tile 0            tile 1            last tile      elements, taken one at a time

   The including file first defines the struct `walk`, with what its visits need and accumulate. It
   then defines visit_vector and visit_element. Everything is inlined, so the struct's members end
   up in registers, and those that are constants are folded.

   -D name  Meaning                       Values           Knob
   GROUP    Work-items that share a tile  A power of two   group
   WIDTH    Elements in a vector          1, 2, 4, 8, 16   width
   UNROLL   Vectors for each work-item    A power of two   unroll

   define_tile in src/benchmarks/common/stream.c sets all three. */
#include "common/types.cl"

#define TILE (GROUP * UNROLL * WIDTH)

#if UNROLL <= 8
#define UNROLLED_TILE UNROLLED
#else
#define UNROLLED_TILE _Pragma("unroll 4")
#endif

/* `at` counts elements. For a vector it is a multiple of WIDTH, if the tile's start is. */
INLINED void visit_vector(walk *state, size_t at);
INLINED void visit_element(walk *state, index_t at);

INLINED void walk_whole_tile(walk *state, index_t start) {
  const index_t first = start + (index_t)get_local_id(0) * WIDTH;
  UNROLLED_TILE for (index_t at = 0; at < TILE; at += GROUP * WIDTH) {
    visit_vector(state, first + at);
  }
}

/* For the tile in which the array ends. */
INLINED void walk_last_tile(walk *state, index_t start, index_t end) {
  const index_t item = get_local_id(0), tail = end / WIDTH * WIDTH;
  ROLLED for (index_t at = start + item * WIDTH; at < tail; at += GROUP * WIDTH) {
    visit_vector(state, at);
  }
  ROLLED for (index_t at = tail + item; at < end; at += GROUP) {
    visit_element(state, at);
  }
}

INLINED void walk_tile(walk *state, index_t start, index_t end) {
  if (start + TILE <= end)
    walk_whole_tile(state, start);
  else
    walk_last_tile(state, start, end);
}

/* The same for a kernel that only reads. A CPU keeps more cache misses in flight if it reads the
   four quarters of a long tile side by side. Non-temporal stores get slower that way. */
INLINED void walk_tile_to_read(walk *state, index_t start, index_t end) {
#if UNROLL >= 1024
  const size_t first = start + get_local_id(0) * WIDTH;
  if (start + TILE > end) {
    walk_last_tile(state, start, end);
    return;
  }
  for (size_t at = first; at < first + TILE / 4; at += GROUP * WIDTH) {
    UNROLLED for (uint quarter = 0; quarter < TILE; quarter += TILE / 4) {
      visit_vector(state, at + quarter);
    }
  }
#else
  walk_tile(state, start, end);
#endif
}

/* Where the tile starts, in a launch with a group for each tile. */
INLINED index_t own_tile(void) {
  return (index_t)get_group_id(0) * TILE;
}
