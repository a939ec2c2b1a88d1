/* Sums over a TALL x BROAD neighbourhood of each pixel, with zeros outside the image.

   The including file defines TERM(value, weight), and FINISH(n, sum, centre) for n pixels. A
   work-item computes ROWS rows of WIDTH pixels, so that what it loads serves several sums. */
#include "common/lanes.cl"

#define ABOVE (TALL / 2)
#define BESIDE (BROAD / 2)

/* Stores the lanes of a vector that lie in the row; `column` may have wrapped below zero. */
INLINED void store_part(REAL(WIDTH) value, global storage *y, index_t at, index_t column,
                        index_t columns) {
  real lanes[WIDTH];
  SPREAD(WIDTH, value, lanes, 0);
  UNROLLED for (int lane = 0; lane < WIDTH; lane++) {
    if (column + lane < columns)
      STORE(1, lanes[lane], y, at + lane);
  }
}

#ifdef PHASE
#include "image/stencil_aligned.cl"
#else
#include "image/stencil_strips.cl"
#endif
