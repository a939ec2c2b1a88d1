/* The stencil for CPUs, whose loads need no alignment, and for large neighbourhoods on GPUs, with
   a WIDTH of 1. Each work-item walks RUN vectors along its band of rows.

   With ALIGNED, a band starts at the vector that holds its first pixel. That aligns its stores if
   it has one row, or if rows are whole vectors. */

/* The loop over rows is unrolled, so that each knows the sums that it feeds. A CPU takes a row at a
   time, since rows a power of two apart evict each other from its first cache. */
#define EACH_ROW UNROLLED for (int u = 0; u < ROWS + TALL - 1; u++)
#ifdef CPU_PATH
#define EACH_POSITION EACH_ROW ALONG for (int q = 0; q < BROAD; q++)
#else
#define EACH_POSITION ROLLED for (int q = 0; q < BROAD; q++) EACH_ROW
#endif
#ifndef ALONG
#define ALONG ROLLED
#endif

constant real lane_numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

/* A vector that reaches past either end of the buffer. */
__attribute__((noinline)) REAL(WIDTH) load_end(global const storage *x, index_t at, index_t total) {
  real lanes[WIDTH];
  ROLLED for (int lane = 0; lane < WIDTH; lane++) lanes[lane] =
      at + lane < total ? LOAD(1, x, at + lane) : 0;
  return GATHER(WIDTH, lanes, 0, 1);
}

/* `row` and `column` may have wrapped below zero. */
INLINED REAL(WIDTH) load_padded(global const storage *x, index_t row, index_t column, index_t rows,
                                index_t columns) {
  const index_t at = row * columns + column, total = rows * columns;
  if (WIDTH == 1)
    return row < rows && column < columns ? LOAD(1, x, at) : 0;
  if (row >= rows)
    return 0;
  const REAL(WIDTH) lanes = GATHER(WIDTH, lane_numbers, 0, 1);
  const REAL(WIDTH) value =
      at < total && at + WIDTH <= total ? LOAD(WIDTH, x, at) : load_end(x, at, total);
  return lanes >= (real)(offset_t)-column && lanes < (real)(offset_t)(columns - column)
             ? value
             : (REAL(WIDTH))0;
}

INLINED void compute_block(global const storage *x, global const storage *h, global storage *y,
                           index_t top, index_t column, index_t rows, index_t columns,
                           const bool at_edge) {
#define FETCH(down, across)                                                                        \
  (at_edge ? load_padded(x, top + (down), column + (across), rows, columns)                        \
           : LOAD(WIDTH, x + (top + (down)) * columns + column, across))
  REAL(WIDTH) sums[ROWS];
  UNROLLED for (int t = 0; t < ROWS; t++) sums[t] = 0;
  EACH_POSITION {
    const REAL(WIDTH) value = FETCH(u - ABOVE, q - BESIDE);
    UNROLLED for (int t = 0; t < ROWS; t++) {
      if (u >= t && u - t < TALL)
        sums[t] += TERM(value, LOAD(1, h, (u - t) * BROAD + q));
    }
  }
  UNROLLED for (int t = 0; t < ROWS; t++) {
    const index_t at = (top + t) * columns + column;
    if (at_edge && top + t >= rows)
      continue;
    const REAL(WIDTH) result = FINISH(WIDTH, sums[t], FETCH(t, 0));
    if (at_edge && (column >= columns || column + WIDTH > columns))
      store_part(result, y, at, column, columns);
    else if (ALIGNED)
      STORE_OUTPUT(WIDTH, result, y, at);
    else
      STORE(WIDTH, result, y, at);
  }
}

kernel void stencil(global const storage *restrict x, global const storage *restrict h,
                    global storage *restrict y, index_t rows, index_t columns) {
  const index_t top = get_global_id(1) * ROWS;
  if (top >= rows)
    return;
  offset_t column = get_global_id(0) * RUN * WIDTH - (ALIGNED ? top * columns % WIDTH : 0);
  const offset_t end = min(column + RUN * WIDTH, (offset_t)columns);
  const bool is_inner = top >= ABOVE && top + ROWS + ABOVE <= rows;
  const offset_t inner_end = is_inner ? min(end, (offset_t)columns - BESIDE - WIDTH + 1) : 0;
  ROLLED while (column < end) {
    ROLLED for (; column >= BESIDE && column < inner_end; column += WIDTH)
        compute_block(x, h, y, top, column, rows, columns, false);
    if (column < end)
      compute_block(x, h, y, top, column, rows, columns, true);
    column += WIDTH;
  }
}
