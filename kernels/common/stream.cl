/* Walks a flat array at the speed of memory.

   A group takes a tile of GROUP x UNROLL vectors of WIDTH elements, with neighbouring work-items on
   neighbouring vectors. A GPU gets wide groups and few vectors each; a CPU gets groups of one, each
   with a long run. */
#ifndef STREAM_CL
#define STREAM_CL

#include "common/types.cl"

#define TILE (GROUP * UNROLL * WIDTH)

#if UNROLL <= 8
#define UNROLLED_TILE UNROLLED
#else
#define UNROLLED_TILE _Pragma("unroll 4")
#endif

/* Each calls STEP(width, offset) so that the elements of the tile at `start`, below `n`, are each
   covered once. Offsets are aligned. */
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

/* The same for a kernel that only reads. A CPU keeps more lines on their way by following several
   places of a long tile at once; stores that bypass the cache get slower that way. */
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
