/* The stencil for GPUs and small neighbourhoods: all in registers, and every access aligned.

   PHASE is the row's length modulo WIDTH. A band of ROWS rows starts on a vector, so its row t
   starts SKEW(t) elements into one. Shifting that row's pixels left by as much aligns them at any
   width of image, and keeps every position a constant. */

#define SKEW(t) (((t) + TALL * WIDTH) * PHASE % WIDTH)
#define SLACK (PHASE ? WIDTH - 1 : 0)
#define MARGIN ((BESIDE + SLACK + WIDTH - 1) / WIDTH * WIDTH)

/* The image's last elements, where they make no whole vector. */
INLINED PACKED(WIDTH) load_tail(global const storage *x, index_t total) {
  real lanes[WIDTH];
  UNROLLED for (int lane = 0; lane < WIDTH; lane++) {
    const index_t at = total / WIDTH * WIDTH + lane;
    lanes[lane] = lane < SLACK && at < total ? LOAD(1, x, at) : 0;
  }
  return PACK(WIDTH, GATHER(WIDTH, lanes, 0, 1));
}

/* The vector `away` elements from `start`, with zeros for what is not wanted or not there. */
INLINED REAL(WIDTH) load_checked(global const storage *x, index_t start, int away, bool is_wanted,
                                 index_t total, PACKED(WIDTH) tail) {
  const index_t at = start + away, whole = total / WIDTH * WIDTH;
  PACKED(WIDTH) bits = 0;
  if (PHASE && is_wanted && at == whole)
    bits = tail;
  if (is_wanted && (!PHASE || at < whole))
    bits = *(global const PACKED(WIDTH) *)(x + (offset_t)start + away);
  return UNPACK(WIDTH, bits);
}

INLINED void compute_block(global const storage *x, global const storage *h, global storage *y,
                           index_t top, index_t column, index_t rows, index_t columns,
                           const bool checks) {
  const PACKED(WIDTH) tail = load_tail(x, rows * columns);
  real weights[TALL * BROAD];
  UNROLLED for (int at = 0; at + 4 <= TALL * BROAD; at += 4) {
    const REAL(4) some = LOAD_ALIGNED(4, h, at);
    SPREAD(4, some, weights, at);
  }
  UNROLLED for (int at = TALL * BROAD / 4 * 4; at < TALL * BROAD; at++) {
    weights[at] = LOAD(1, h, at);
  }
  REAL(WIDTH) sums[ROWS] = {0}, centres[ROWS];
  UNROLLED for (int u = -ABOVE; u < ROWS + ABOVE; u++) {
    const index_t left = column - SKEW(u), start = (top + u) * columns + left;
    real line[WIDTH + 2 * MARGIN];
    UNROLLED for (int at = -MARGIN; at <= MARGIN; at += WIDTH) {
      const bool is_wanted = top + u < rows && (PHASE || left + at < columns);
      const REAL(WIDTH) value = checks ? load_checked(x, start, at, is_wanted, rows * columns, tail)
                                       : LOAD_ALIGNED(WIDTH, x + start, at);
      SPREAD(WIDTH, value, line, MARGIN + at);
    }
    UNROLLED for (int at = -MARGIN; at < MARGIN + WIDTH; at++) {
      if (checks && PHASE && left + at >= columns)
        line[MARGIN + at] = 0;
    }
    if (u >= 0 && u < ROWS)
      centres[u] = GATHER(WIDTH, line, MARGIN, 1);
    UNROLLED for (int at = 0; at < TALL * BROAD; at++) {
      const int t = u + ABOVE - at / BROAD, first = MARGIN - BESIDE + SKEW(u) - SKEW(t);
      if (t >= 0 && t < ROWS)
        sums[t] += TERM(GATHER(WIDTH, line, first + at % BROAD, 1), weights[at]);
    }
  }

  const bool is_whole = top + ROWS <= rows && (!PHASE || (column > 0 && column + WIDTH <= columns));
  UNROLLED for (int t = 0; t < ROWS; t++) {
    sums[t] = FINISH(WIDTH, sums[t], centres[t]);
  }
  if (!checks || is_whole) {
    UNROLLED for (int t = 0; t < ROWS; t++) {
      STORE_ALIGNED(WIDTH, sums[t], y, (top + t) * columns + column - SKEW(t));
    }
  } else {
    UNROLLED for (int t = 0; t < ROWS; t++) {
      const index_t left = column - SKEW(t);
      if (top + t < rows)
        store_part(sums[t], y, (top + t) * columns + left, left, columns);
    }
  }
}

/* Checks cost little where rows are whole vectors or memory is the limit. Elsewhere, inner groups
   go without them. */
kernel void stencil(global const storage *restrict x, global const storage *restrict h,
                    global storage *restrict y, index_t rows, index_t columns) {
  const index_t column = get_global_id(0) * WIDTH, top = get_global_id(1) * ROWS;
  if (column >= columns + SLACK || top >= rows)
    return;
  const index_t span = get_local_size(0) * WIDTH, first = get_group_id(0) * span;
  if (PHASE && TALL * BROAD > 9 && top >= ABOVE && top + ROWS + ABOVE <= rows &&
      first >= MARGIN + SLACK && first + span + MARGIN <= columns)
    compute_block(x, h, y, top, column, rows, columns, false);
  else
    compute_block(x, h, y, top, column, rows, columns, true);
}
