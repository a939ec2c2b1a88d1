/* An NV12 frame to resized RGB, for GPUs. preprocess_formula.cl defines it.

   Most of the traffic is the output, and pixels of three channels make no aligned vectors. So a
   group computes GROUP x UNROLL consecutive pixels into local memory, across the ends of rows, and
   stores them from there. With a GROUP of 4, an UNROLL of 1 and a WIDTH of 4, the work-item that

       computes each value is   0 0 0 1 1 1 2 2 2 3 3 3
                                R G B R G B R G B R G B
       and that stores it is    0 0 0 0 1 1 1 1 2 2 2 2

   src/benchmarks/image/preprocess.c sets:

   -D name                      Meaning                      Values                       Knob
   SOURCE_ROWS, SOURCE_COLUMNS  The frame's size             Even, up to 2^15
   ROWS, COLUMNS                The output's size            Up to 2^15
   GROUP                        Work-items in a group        A power of two               group
   UNROLL                       Pixels for each work-item    A power of two               unroll
   WIDTH                        Elements in a stored vector  Divides GROUP x UNROLL       width */
#include "common/row_ends.cl"
#include "image/preprocess_formula.cl"

#define PIXELS ((uint)ROWS * COLUMNS)
#define TILE (GROUP * UNROLL)      /* in pixels */
#define VECTORS (3 * TILE / WIDTH) /* in a tile */

kernel FIXED_GROUP(GROUP, 1) void preprocess(global const uchar *restrict luma,
                                             global const uchar *restrict chroma,
                                             global storage *restrict y) {
  local REAL(WIDTH) tile[VECTORS];
  const frame image = {luma, chroma, {SOURCE_ROWS, ROWS}, {SOURCE_COLUMNS, COLUMNS}};
  const uint item = get_local_id(0), start = (uint)get_group_id(0) * TILE;
  UNROLLED for (uint step = 0; step < TILE; step += GROUP) {
    const uint pixel = min(start + step + item, PIXELS - 1);
    vstore3(output_pixel(image, pixel / COLUMNS, pixel % COLUMNS), step + item, (local real *)tile);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  y += 3 * (index_t)start;
  const uint count = 3 * min(PIXELS - start, (uint)TILE);
  UNROLLED for (uint step = 0; step < VECTORS; step += GROUP) {
    const uint vector = step + item, at = vector * WIDTH;
    if (at + WIDTH <= count)
      STORE_ALIGNED(WIDTH, tile[vector], y, at);
    else if (3 * PIXELS % WIDTH && at < count)
      store_part(tile[vector], y, at, at, count);
  }
}
