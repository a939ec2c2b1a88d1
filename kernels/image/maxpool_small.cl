/* Max pooling with a small window. Dimension 1 is the row of y, and dimension 0 walks along it in
   the tiles of tile_walk.cl.

   One vector of y comes from WINDOW vectors in each of WINDOW rows of x. The maximum is taken down
   the rows first, and then across lanes. With WINDOW 2 and WIDTH 4:

       x   a a b b | c c d d
           a a b b | c c d d   ->   y   a b c d

   src/benchmarks/image/maxpool.c sets these, and the names of tile_walk.cl. There GROUP is the
   work-group's size along a row.

   -D name       Meaning                                 Values           Knob
   WINDOW        The window's side                       1 to 8
   ALIGNED       The rows of x and y are whole vectors   0, 1
   CPU_PATH      The code is shaped for a CPU            Defined or not   path
   BYPASS_CACHE  Stores are non-temporal                 Defined or not   bypass */
#include "common/lanes.cl"

#if ALIGNED
#define LOAD_X LOAD_ALIGNED
#else
#define LOAD_X LOAD
#endif
#if ALIGNED || defined(BYPASS_CACHE)
#define STORE_Y STORE_OUTPUT
#else
#define STORE_Y STORE
#endif

/* Loads and prefetches. Without the addition of zero, LLVM would take the maximum of the halves
   before they are converted, and a CPU compares those one at a time. */
#if defined(PRECISION_FP16) && defined(CPU_PATH)
#define FETCH(n, p, i) (READ_AHEAD((p) + (i)), LOAD_X(n, p, i) + 0)
#else
#define FETCH(n, p, i) (READ_AHEAD((p) + (i)), LOAD_X(n, p, i))
#endif

typedef struct {
  global const storage *x; /* the first of the WINDOW rows */
  global storage *y;
  index_t columns; /* of x */
} walk;

#include "common/tile_walk.cl"

INLINED void visit_vector(walk *row, size_t at) {
  /* Multiplying in size_t is up to a tenth slower on small images. */
  global const storage *corner = row->x + (index_t)at * WINDOW;
  real column_maxima[WINDOW * WIDTH];
  UNROLLED for (int q = 0; q < WINDOW * WIDTH; q += WIDTH) {
    REAL(WIDTH) best = FETCH(WIDTH, corner, q);
    UNROLLED for (int p = 1; p < WINDOW; p++) {
      best = max(best, FETCH(WIDTH, corner + p * row->columns, q));
    }
    SPREAD(WIDTH, best, column_maxima, q);
  }
  REAL(WIDTH) best = GATHER(WIDTH, column_maxima, 0, WINDOW);
  UNROLLED for (int q = 1; q < WINDOW; q++) {
    best = max(best, GATHER(WIDTH, column_maxima, q, WINDOW));
  }
  STORE_Y(WIDTH, best, row->y, at);
}

INLINED void visit_element(walk *row, index_t at) {
  global const storage *corner = row->x + at * WINDOW;
  real result = 0;
  UNROLLED for (int q = 0; q < WINDOW; q++) {
    real best = FETCH(1, corner, q);
    UNROLLED for (int p = 1; p < WINDOW; p++) {
      best = max(best, FETCH(1, corner + p * row->columns, q));
    }
    result = q == 0 ? best : max(result, best);
  }
  STORE_Y(1, result, row->y, at);
}

kernel void maxpool(global const storage *restrict x, global storage *restrict y, index_t rows,
                    index_t columns) {
  const index_t y_row = get_global_id(1);
  index_t length = columns / WINDOW;
  if (y_row >= rows / WINDOW)
    return;
  walk row = {x + y_row * WINDOW * columns, y + y_row * length, columns};
#if !ALIGNED && defined(BYPASS_CACHE)
  /* Non-temporal stores must be aligned, so the tiles start at the first aligned vector of y. */
  const index_t head = min(length, -(y_row * length) % WIDTH);
  ROLLED for (index_t at = get_global_id(0); at < head; at += get_global_size(0)) {
    visit_element(&row, at);
  }
  row.x += head * WINDOW;
  row.y += head;
  length -= head;
#endif
  walk_tile(&row, own_tile(), length);
}
