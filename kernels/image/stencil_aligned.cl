/* The stencil for GPUs and small neighbourhoods: all in registers, and every access aligned.

   PHASE is the row's length modulo WIDTH. A band of ROWS rows starts on a vector, so its row t
   starts SKEW(t) elements into one. Shifting that row's pixels left by as much aligns them at any
   width of image, and keeps every position a constant. */

#define SKEW(t) (((t) + TALL * WIDTH) * PHASE % WIDTH)
#define SLACK (PHASE ? WIDTH - 1 : 0)
#define MARGIN ((BESIDE + SLACK + WIDTH - 1) / WIDTH * WIDTH)

/* The image's last elements, where they make no whole vector. */
INLINED REAL(WIDTH) load_tail(global const storage *x, index_t total, bool is_needed) {
  real lanes[WIDTH];
  UNROLLED for (int lane = 0; lane < WIDTH; lane++) {
    const index_t at = total / WIDTH * WIDTH + lane;
    lanes[lane] = lane < SLACK && is_needed && at < total ? LOAD(1, x, at) : 0;
  }
  return GATHER(WIDTH, lanes, 0, 1);
}

#ifndef WEIGHTS
#define WEIGHTS global const
#endif

kernel void stencil(global const storage *restrict x, WEIGHTS storage *restrict h,
                    global storage *restrict y, index_t rows, index_t columns) {
  const index_t column = get_global_id(0) * WIDTH, top = get_global_id(1) * ROWS;
  if (column >= columns + SLACK || top >= rows)
    return;
  const index_t whole = rows * columns / WIDTH * WIDTH;
  const REAL(WIDTH) tail = load_tail(x, rows * columns, top + ROWS + ABOVE + WIDTH > rows);
  real weights[TALL * BROAD];
  UNROLLED for (int at = 0; at < TALL * BROAD; at++) weights[at] = LOAD(1, h, at);
  REAL(WIDTH) sums[ROWS], centres[ROWS];
  UNROLLED for (int t = 0; t < ROWS; t++) sums[t] = 0;

  UNROLLED for (int u = -ABOVE; u < ROWS + ABOVE; u++) {
    const index_t left = column - SKEW(u), start = (top + u) * columns + left;
    global const storage *source = x + (offset_t)start;
    real line[WIDTH + 2 * MARGIN];
    UNROLLED for (int at = -MARGIN; at <= MARGIN; at += WIDTH) {
      const bool is_wanted = top + u < rows && (PHASE || left + at < columns);
      PACKED(WIDTH) bits = 0;
      if (is_wanted && (!PHASE || start + at < whole))
        bits = *(global const PACKED(WIDTH) *)(source + at);
      if (PHASE && is_wanted && start + at == whole)
        bits = PACK(WIDTH, tail);
      const REAL(WIDTH) value = UNPACK(WIDTH, bits);
      SPREAD(WIDTH, value, line, MARGIN + at);
    }
    UNROLLED for (int at = -MARGIN; at < MARGIN + WIDTH; at++) {
      if (PHASE && left + at >= columns)
        line[MARGIN + at] = 0;
    }
    if (u >= 0 && u < ROWS)
      centres[u] = GATHER(WIDTH, line, MARGIN, 1);
    UNROLLED for (int p = 0; p < TALL; p++) {
      const int t = u + ABOVE - p, first = MARGIN - BESIDE + SKEW(u) - SKEW(t);
      if (t >= 0 && t < ROWS) {
        UNROLLED for (int q = 0; q < BROAD; q++) sums[t] +=
            TERM(GATHER(WIDTH, line, first + q, 1), weights[p * BROAD + q]);
      }
    }
  }

  UNROLLED for (int t = 0; t < ROWS; t++) sums[t] = FINISH(WIDTH, sums[t], centres[t]);
  if (top + ROWS <= rows && (!PHASE || (column > 0 && column + WIDTH <= columns))) {
    UNROLLED for (int t = 0; t < ROWS; t++)
        STORE_ALIGNED(WIDTH, sums[t], y, (top + t) * columns + column - SKEW(t));
    return;
  }
  UNROLLED for (int t = 0; t < ROWS; t++) {
    const index_t left = column - SKEW(t);
    if (top + t < rows)
      store_part(sums[t], y, (top + t) * columns + left, left, columns);
  }
}
