/* The stencil for CPUs, whose loads need no alignment, and for large neighbourhoods on GPUs, with
   a WIDTH of 1. Each work-item walks RUN vectors along its band of rows, VECTORS at a time.

   With ALIGNED, a band starts at the vector that holds its first pixel. That aligns its stores if
   it has one row, or if rows are whole vectors. */

/* Unrolling along a row keeps the weights widened, at the price of registers. */
#ifdef PRECISION_FP16
#define MOST_UNROLLED 7
#else
#define MOST_UNROLLED 5
#endif

/* The loop over rows is unrolled, so that each knows the sums that it feeds. A CPU takes a row at a
   time, since rows a power of two apart evict each other from its first cache. */
#define EACH_ROW UNROLLED for (int u = 0; u < ROWS + TALL - 1; u++)
#define EACH_COLUMN for (int q = 0; q < BROAD; q++)
#if defined(CPU_PATH) && BROAD <= MOST_UNROLLED
#define EACH_INNER_POSITION EACH_ROW UNROLLED EACH_COLUMN
#elif defined(CPU_PATH)
#define EACH_INNER_POSITION EACH_ROW ROLLED EACH_COLUMN
#else
#define EACH_INNER_POSITION ROLLED EACH_COLUMN EACH_ROW
#endif
#define EACH_EDGE_POSITION ROLLED EACH_COLUMN EACH_ROW

constant real lane_numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

/* A vector that reaches past either end of the buffer. */
__attribute__((noinline)) REAL(WIDTH) load_end(global const storage *x, index_t at, index_t total) {
  real lanes[WIDTH];
  ROLLED for (int lane = 0; lane < WIDTH; lane++) {
    lanes[lane] = at + lane < total ? LOAD(1, x, at + lane) : 0;
  }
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
  const REAL(WIDTH) lanes = GATHER(WIDTH, lane_numbers, 0, 1), zero = 0;
  const real first = (offset_t)-column, end = (offset_t)(columns - column);
  const REAL(WIDTH) value =
      at < total && at + WIDTH <= total ? LOAD(WIDTH, x, at) : load_end(x, at, total);
  return lanes >= first && lanes < end ? value : zero;
}

INLINED void store_whole(REAL(WIDTH) value, global storage *place) {
  if (ALIGNED)
    STORE_OUTPUT(WIDTH, value, place, 0);
  else
    STORE(WIDTH, value, place, 0);
}

/* Declares `results`, for the block of ROWS x `count` vectors at `top` and `column`. */
#define EACH_SUM(count)                                                                            \
  UNROLLED for (int t = 0; t < ROWS; t++) UNROLLED for (int v = 0; v < count; v++)
#define COMPUTE_BLOCK(count, EACH_POSITION, FETCH)                                                 \
  REAL(WIDTH) results[ROWS][count] = {0};                                                          \
  EACH_POSITION {                                                                                  \
    UNROLLED for (int v = 0; v < count; v++) {                                                     \
      const REAL(WIDTH) value = FETCH(u - ABOVE, v * WIDTH + q - BESIDE);                          \
      UNROLLED for (int t = 0; t < ROWS; t++) {                                                    \
        if (u >= t && u - t < TALL)                                                                \
          results[t][v] += TERM(value, LOAD(1, h, (u - t) * BROAD + q));                           \
      }                                                                                            \
    }                                                                                              \
  }

#define FETCH_INNER(down, across) LOAD(WIDTH, x + (top + (down)) * columns + column, across)
#define FETCH_EDGE(down, across) load_padded(x, top + (down), column + (across), rows, columns)

INLINED void edge_block(global const storage *x, global const storage *h, global storage *y,
                        index_t top, index_t column, index_t rows, index_t columns) {
  COMPUTE_BLOCK(1, EACH_EDGE_POSITION, FETCH_EDGE);
  UNROLLED for (int t = 0; t < ROWS; t++) {
    results[t][0] = FINISH(WIDTH, results[t][0], FETCH_EDGE(t, 0));
    const index_t at = (top + t) * columns + column;
    if (top + t < rows && column < columns && column + WIDTH <= columns)
      store_whole(results[t][0], y + at);
    else if (top + t < rows)
      store_part(results[t][0], y, at, column, columns);
  }
}

/* Advances `column` over blocks whose neighbourhoods lie inside the image. */
#define INNER_BLOCKS(count)                                                                        \
  ROLLED for (; column + (count - 1) * WIDTH < inner_end; column += count * WIDTH) {               \
    EACH_SUM(count) {                                                                              \
      if (v * WIDTH * sizeof(storage) % 64 == 0)                                                   \
        READ_AHEAD(x + (top + ABOVE + t) * columns + column + v * WIDTH);                          \
    }                                                                                              \
    COMPUTE_BLOCK(count, EACH_INNER_POSITION, FETCH_INNER);                                        \
    EACH_SUM(count) {                                                                              \
      store_whole(FINISH(WIDTH, results[t][v], FETCH_INNER(t, v *WIDTH)),                          \
                  y + (top + t) * columns + column + v * WIDTH);                                   \
    }                                                                                              \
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
    if (column >= BESIDE && column < inner_end) {
      INNER_BLOCKS(VECTORS);
      if (VECTORS > 1)
        INNER_BLOCKS(1);
    } else {
      edge_block(x, h, y, top, column, rows, columns);
      column += WIDTH;
    }
  }
}
