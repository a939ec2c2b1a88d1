/* The stencil for CPUs, whose loads need no alignment. GPUs use it too, with a WIDTH of 1, for
   windows whose weights do not fit their registers.

   A work-item walks a strip of RUN vectors along its band of ROWS rows. In the image's interior it
   computes VECTORS vectors of each row at a time, without bounds checks. At the edges it computes
   one at a time, with them. A strip that spans a whole band, with VECTORS 4:

       | edge |        interior         |        interior         | int. | edge |
       |  v   |  v      v      v     v  |  v      v      v     v  |  v   |  v   |   x ROWS

   -D name       Meaning                                     Values              Knob
   RUN           Vectors along a strip                       1 or more           unroll
   VECTORS       Vectors along an interior block             1, 2, 4, 8          vectors
   ALIGNED       A band starts at the vector boundary at or  0; 1 if ROWS is 1,
                 before its first pixel, so that its stores  or if rows are
                 are aligned                                 whole vectors
   CPU_PATH      Orders the loops for a CPU's cache          Defined or not      path
   BYPASS_CACHE  Aligned stores are non-temporal             Defined or not      bypass

   stencil.cl has the other names. */

/* A loop over a block's input rows, counted from the top of its halo. It is unrolled, so that the
   compiler knows which sums each row affects. Unrolling a tall window would take minutes to
   compile, so there the middle rows, which affect every sum, stay one loop. */
#if FILTER_ROWS <= 15
#define FOR_EACH_INPUT_ROW(row) UNROLLED for (int row = 0; row < ROWS + FILTER_ROWS - 1; row++)
#else
/* Run ROWS - 1 is the middle rows, and every other run is a single row. */
INLINED int first_row_of(int run) {
  return run < ROWS ? run : run + FILTER_ROWS - ROWS;
}

#define FOR_EACH_INPUT_ROW(row)                                                                    \
  UNROLLED for (int run = 0; run < 2 * ROWS - 1; run++)                                            \
      ROLLED for (int row = first_row_of(run); row < first_row_of(run + 1); row++)
#endif

/* Unrolling the loop over the window's columns keeps the weights in registers, so it is done only
   for narrow windows. It pays more in fp16, where each load of a weight is also a conversion. */
#if FILTER_COLUMNS <= 5 || (defined(PRECISION_FP16) && FILTER_COLUMNS <= 7)
#define UNROLLED_IF_NARROW UNROLLED
#else
#define UNROLLED_IF_NARROW ROLLED
#endif

typedef struct {
  pixels sums[ROWS][VECTORS];
} register_block;

/* Adds an input vector to each sum that it affects. `in_row` counts from the top of the halo, and
   `q` is the window's column. Within FOR_EACH_INPUT_ROW, the condition is known at compile time. */
INLINED void accumulate(register_block *block, int vector, pixels value, global const storage *h,
                        int in_row, int q) {
  UNROLLED for (int row = 0; row < ROWS; row++) {
    const int p = in_row - row;
    if (p >= 0 && p < FILTER_ROWS)
      block->sums[row][vector] =
          add_tap(block->sums[row][vector], value, LOAD(1, h, p * FILTER_COLUMNS + q));
  }
}

INLINED void store_whole(pixels value, global storage *place) {
  if (ALIGNED)
    STORE_OUTPUT(WIDTH, value, place, 0);
  else
    STORE(WIDTH, value, place, 0);
}

/* The edges. */

/* A vector that reaches past either end of the buffer, with zeros there. */
__attribute__((noinline)) pixels load_end(global const storage *x, index_t at, index_t total) {
  real lanes[WIDTH];
  ROLLED for (int lane = 0; lane < WIDTH; lane++) {
    lanes[lane] = at + lane < total ? LOAD(1, x, at + lane) : 0;
  }
  return GATHER(WIDTH, lanes, 0, 1);
}

/* A vector with zeros outside the image. `row` and `column` may have wrapped below zero. */
INLINED pixels load_padded(global const storage *x, index_t row, index_t column, index_t rows,
                           index_t columns) {
  const index_t at = row * columns + column, total = rows * columns;
  if (WIDTH == 1)
    return row < rows && column < columns ? LOAD(1, x, at) : 0;
  if (row >= rows)
    return 0;
  const pixels lanes = LANE_NUMBERS(WIDTH), zero = 0;
  const real first = (offset_t)-column, end = (offset_t)(columns - column);
  const pixels value =
      at < total && at + WIDTH <= total ? LOAD(WIDTH, x, at) : load_end(x, at, total);
  return lanes >= first && lanes < end ? value : zero;
}

/* Computes ROWS x 1 vectors, anywhere in the image. */
INLINED void edge_block(global const storage *x, global const storage *h, global storage *y,
                        index_t top, index_t column, index_t rows, index_t columns) {
  register_block block = {0};
  ROLLED for (int q = 0; q < FILTER_COLUMNS; q++) {
    FOR_EACH_INPUT_ROW (in_row) {
      const pixels value =
          load_padded(x, top + (in_row - HALO_ROWS), column + (q - HALO_COLUMNS), rows, columns);
      accumulate(&block, 0, value, h, in_row, q);
    }
  }
  UNROLLED for (int row = 0; row < ROWS; row++) {
    const pixels centre =
        USES_CENTRE ? load_padded(x, top + row, column, rows, columns) : (pixels)0;
    const pixels result = finish_sum(block.sums[row][0], centre);
    const index_t at = (top + row) * columns + column;
    if (top + row < rows && column < columns && column + WIDTH <= columns)
      store_whole(result, y + at);
    else if (top + row < rows)
      store_part(result, y, at, column, columns);
  }
}

/* The interior. `count` is VECTORS or 1. */

/* Loads `count` vectors for one input row and one column of the window, and accumulates them. */
INLINED void accumulate_vectors(register_block *block, const int count, global const storage *x,
                                global const storage *h, index_t top, offset_t column,
                                index_t columns, int in_row, int q) {
  global const storage *line = x + (top + (in_row - HALO_ROWS)) * columns + column;
  UNROLLED for (int vector = 0; vector < VECTORS; vector++) {
    if (vector < count)
      accumulate(block, vector, LOAD(WIDTH, line, vector * WIDTH + q - HALO_COLUMNS), h, in_row, q);
  }
}

/* Computes ROWS x `count` vectors, whose halo lies inside the image. */
INLINED void interior_block(const int count, global const storage *x, global const storage *h,
                            global storage *y, index_t top, offset_t column, index_t columns) {
  /* Prefetches each cache line of the rows that the band above has not already read. */
  UNROLLED for (int row = 0; row < ROWS; row++) {
    UNROLLED for (int vector = 0; vector < VECTORS; vector++) {
      if (vector < count && vector * WIDTH * sizeof(storage) % 64 == 0)
        READ_AHEAD(x + (top + HALO_ROWS + row) * columns + column + vector * WIDTH);
    }
  }

  register_block block = {0};
#ifdef CPU_PATH
  /* A row at a time, since rows a power of two apart evict each other from the L1 cache. */
  FOR_EACH_INPUT_ROW (in_row) {
    UNROLLED_IF_NARROW for (int q = 0; q < FILTER_COLUMNS; q++) {
      accumulate_vectors(&block, count, x, h, top, column, columns, in_row, q);
    }
  }
#else
  ROLLED for (int q = 0; q < FILTER_COLUMNS; q++) {
    FOR_EACH_INPUT_ROW (in_row) {
      accumulate_vectors(&block, count, x, h, top, column, columns, in_row, q);
    }
  }
#endif

  UNROLLED for (int row = 0; row < ROWS; row++) {
    UNROLLED for (int vector = 0; vector < VECTORS; vector++) {
      if (vector < count) {
        const pixels centre = LOAD(WIDTH, x + (top + row) * columns + column, vector * WIDTH);
        store_whole(finish_sum(block.sums[row][vector], centre),
                    y + (top + row) * columns + column + vector * WIDTH);
      }
    }
  }
}

kernel void stencil(global const storage *restrict x, global const storage *restrict h,
                    global storage *restrict y, index_t rows, index_t columns) {
  const index_t top = get_global_id(1) * ROWS;
  if (top >= rows)
    return;
  offset_t column = get_global_id(0) * RUN * WIDTH - (ALIGNED ? top * columns % WIDTH : 0);
  const offset_t end = min(column + RUN * WIDTH, (offset_t)columns);
  const bool is_interior_band = top >= HALO_ROWS && top + ROWS + HALO_ROWS <= rows;
  /* A vector that starts before this column has its right halo inside the image. */
  const offset_t interior_end =
      is_interior_band ? min(end, (offset_t)columns - HALO_COLUMNS - WIDTH + 1) : 0;
  ROLLED while (column < end) {
    if (column >= HALO_COLUMNS && column < interior_end) {
      ROLLED for (; column + (VECTORS - 1) * WIDTH < interior_end; column += VECTORS * WIDTH) {
        interior_block(VECTORS, x, h, y, top, column, columns);
      }
      ROLLED for (; VECTORS > 1 && column < interior_end; column += WIDTH) {
        interior_block(1, x, h, y, top, column, columns);
      }
    } else {
      edge_block(x, h, y, top, column, rows, columns);
      column += WIDTH;
    }
  }
}
