/* Loops that walk a flat array at the speed of memory.

   A group takes a tile of GROUP x UNROLL vectors, with neighbouring work-items on neighbouring
   vectors. A GPU gets wide groups and few vectors each; a CPU gets groups of one, each with a long
   run. With GROUP 4 and UNROLL 2, the work-item that takes each vector is:

     | 0 1 2 3 0 1 2 3 | 0 1 2 3 0 1 2 3 | 0 1 2 . . |    the dots are the tail: fewer than WIDTH
       tile 0            tile 1            last tile      elements, taken one at a time

   -D name  Meaning                     Values               Knob
   GROUP    Work-items in a group       a power of two       group
   WIDTH    Elements in a vector        1, 2, 4, 8, 16       width
   UNROLL   Vectors for each work-item  1, 2, 4 ... 4096     unroll

   define_tile in src/benchmarks/common/stream.c sets all three. */
#ifndef STREAM_CL
#define STREAM_CL

#include "common/types.cl"

#define TILE (GROUP * UNROLL * WIDTH)

#if UNROLL <= 8
#define UNROLLED_TILE UNROLLED
#else
#define UNROLLED_TILE _Pragma("unroll 4")
#endif

/* These call STEP(width, offset) so that the group covers each element of the tile at `start` once,
   up to the array's length `n`. `width` is WIDTH, or 1 in the tail, and divides `offset`. */
#define STREAM_WHOLE_TILE(start, STEP)                                                             \
  do {                                                                                             \
    const index_t first = (start) + (index_t)get_local_id(0) * WIDTH;                              \
    UNROLLED_TILE for (index_t at = 0; at < TILE; at += GROUP * WIDTH) {                           \
      STEP(WIDTH, first + at);                                                                     \
    }                                                                                              \
  } while (0)

#define STREAM_LAST_TILE(start, n, STEP)                                                           \
  do {                                                                                             \
    const index_t item = get_local_id(0), whole = (n) / WIDTH * WIDTH;                             \
    ROLLED for (index_t at = (start) + item * WIDTH; at < whole; at += GROUP * WIDTH) {            \
      STEP(WIDTH, at);                                                                             \
    }                                                                                              \
    ROLLED for (index_t at = whole + item; at < (n); at += GROUP) {                                \
      STEP(1, at);                                                                                 \
    }                                                                                              \
  } while (0)

#define STREAM_TILE(start, n, STEP)                                                                \
  do {                                                                                             \
    if ((start) + TILE <= (n))                                                                     \
      STREAM_WHOLE_TILE(start, STEP);                                                              \
    else                                                                                           \
      STREAM_LAST_TILE(start, n, STEP);                                                            \
  } while (0)

/* STREAM_TILE for a kernel that only reads. A CPU keeps more cache misses in flight by reading the
   four quarters of a long tile side by side. Non-temporal stores would get slower that way. */
#if UNROLL >= 1024
#define READ_TILE(start, n, STEP)                                                                  \
  do {                                                                                             \
    const size_t first = (start) + get_local_id(0) * WIDTH;                                        \
    if ((start) + TILE > (n))                                                                      \
      STREAM_LAST_TILE(start, n, STEP);                                                            \
    else                                                                                           \
      for (size_t at = first; at < first + TILE / 4; at += GROUP * WIDTH) {                        \
        UNROLLED for (uint place = 0; place < TILE; place += TILE / 4) {                           \
          STEP(WIDTH, at + place);                                                                 \
        }                                                                                          \
      }                                                                                            \
  } while (0)
#else
#define READ_TILE STREAM_TILE
#endif

/* The whole array, with a group for each tile. */
#define STREAM(n, STEP) STREAM_TILE((index_t)get_group_id(0) * TILE, n, STEP)

#endif
