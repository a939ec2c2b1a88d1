/* A masked store, for a vector that may reach past either end of its row. It takes -D WIDTH, the
   elements in a vector, from the kernel that includes it. */
#ifndef ROW_ENDS_CL
#define ROW_ENDS_CL

#include "common/lanes.cl"

/* Stores the lanes that lie within a row of `columns`. Lane 0 belongs at y[at], in `column`, which
   may have wrapped below zero. */
INLINED void store_part(REAL(WIDTH) value, global storage *y, index_t at, index_t column,
                        index_t columns) {
  real lanes[WIDTH];
  SPREAD(WIDTH, value, lanes, 0);
  UNROLLED for (int lane = 0; lane < WIDTH; lane++) {
    if (column + lane < columns)
      STORE(1, lanes[lane], y, at + lane);
  }
}

#endif
