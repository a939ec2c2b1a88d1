/* An NV12 frame to resized RGB, for GPUs. preprocess_formula.cl defines it.

   The output is cut into UNROLL slabs of SLAB_ROWS rows. A work-item computes the same pixel of
   each slab, so that it finds its source columns once. A group takes GROUP consecutive pixels of
   each, across the ends of rows.

   Most of the traffic is the output, and pixels of three channels make no aligned vectors, so they
   pass through local memory. With a GROUP of 4 and a WIDTH of 4, the work-item that

       computes each value is   0 0 0 1 1 1 2 2 2 3 3 3
                                R G B R G B R G B R G B
       and that stores it is    0 0 0 0 1 1 1 1 2 2 2 2

   src/benchmarks/image/preprocess.c sets:

   -D name                      Meaning                      Values                       Knob
   SOURCE_ROWS, SOURCE_COLUMNS  The frame's size             Even, up to 2^15
   ROWS, COLUMNS                The output's size            Up to 2^15
   GROUP                        Work-items in a group        A power of two               group
   UNROLL                       Slabs                        A power of two               unroll
   SLAB_ROWS                    Rows in a slab               Several slabs must each be
                                                             whole vectors
   WIDTH                        Elements in a stored vector  A power of two up to GROUP   width */
#include "common/row_ends.cl"
#include "image/preprocess_formula.cl"

#define PIXELS ((uint)ROWS * COLUMNS)
#define SLAB_PIXELS ((uint)SLAB_ROWS * COLUMNS)
#define VECTORS (3 * GROUP / WIDTH) /* that a group stores in a slab */

kernel FIXED_GROUP(GROUP, 1) void preprocess(global const uchar *restrict luma,
                                             global const uchar *restrict chroma,
                                             global storage *restrict y) {
  local REAL(WIDTH) staged[UNROLL][VECTORS];
  const frame image = {luma, chroma, {SOURCE_ROWS, ROWS}, {SOURCE_COLUMNS, COLUMNS}};
  const uint item = get_local_id(0), start = (uint)get_group_id(0) * GROUP;
  const uint row = (start + item) / COLUMNS, column = (start + item) % COLUMNS;
  UNROLLED for (uint slab = 0; slab < UNROLL; slab++) {
    vstore3(output_pixel(image, min(row + slab * SLAB_ROWS, ROWS - 1u), column), item,
            (local real *)staged[slab]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  UNROLLED for (uint step = 0; step < VECTORS; step += GROUP) {
    const uint vector = step + item, at = 3 * start + vector * WIDTH;
    if (vector >= VECTORS || at >= 3 * SLAB_PIXELS)
      return;
    UNROLLED for (uint slab = 0; slab < UNROLL && slab * SLAB_ROWS < ROWS; slab++) {
      global storage *own = y + 3 * (index_t)(slab * SLAB_PIXELS);
      const uint length = 3 * min(PIXELS - slab * SLAB_PIXELS, SLAB_PIXELS);
      if (at + WIDTH <= length)
        STORE_ALIGNED(WIDTH, staged[slab][vector], own + at, 0);
      else if (length % WIDTH)
        store_part(staged[slab][vector], own, at, at, length);
    }
  }
}
