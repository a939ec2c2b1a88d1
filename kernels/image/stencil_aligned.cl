/* The stencil for GPUs and small windows. A work-item computes one block of ROWS x WIDTH pixels,
   with the weights and the sums in registers, and every access is an aligned vector.

   A band starts on a vector boundary. If the row's length is not a multiple of WIDTH, the band's
   later rows do not, so the block's row t is shifted left by skew(t) pixels, to the boundary. The
   shifts are compile-time constants. With WIDTH 4 and PHASE 1, work-items a, b and c take:

       row 0         a a a a b b b b c
       row 1       - a a a b b b b c c        -  left of the image; not stored
       row 2     - - a a b b b b c c c

   -D name      Meaning                           Values
   PHASE        The row's length modulo WIDTH     0 to WIDTH - 1. ROWS x PHASE must be a multiple of
                                                  WIDTH, unless the image is a single band
   READS_IMAGE  h is an image: see                Defined or not; knob `image`
                common/operand_image.cl
   SUB_GROUPS   A sub-group loads each weight     Defined or not; knob `sub_groups`
                once, and broadcasts it

   stencil.cl has the other names. The host keeps ROWS x WIDTH to 64 or less. */
#include "common/operand_image.cl"
#ifdef SUB_GROUPS
#include "common/sub_groups.cl"
#endif

#define MAX_SKEW (PHASE ? WIDTH - 1 : 0)

/* The pixels loaded on each side of a block: the halo at any skew, in whole vectors. */
#define MARGIN ((HALO_COLUMNS + MAX_SKEW + WIDTH - 1) / WIDTH * WIDTH)

/* How far past a vector boundary a band's row starts. Rows of the upper halo are negative, so a
   multiple of WIDTH is added first. */
INLINED int skew(int row) {
  return (row + FILTER_ROWS * WIDTH) * PHASE % WIDTH;
}

/* The image's tail: its last elements, which make no whole vector, padded with zeros. */
INLINED PACKED(WIDTH) load_tail(global const storage *x, index_t total) {
  real lanes[WIDTH];
  UNROLLED for (int lane = 0; lane < WIDTH; lane++) {
    const index_t at = total / WIDTH * WIDTH + lane;
    lanes[lane] = lane < MAX_SKEW && at < total ? LOAD(1, x, at) : 0;
  }
  return PACK(WIDTH, GATHER(WIDTH, lanes, 0, 1));
}

/* The vector at start + offset, or zeros if it is not wanted or lies outside the buffer. */
INLINED pixels load_checked(global const storage *x, index_t start, int offset, bool is_wanted,
                            index_t total, PACKED(WIDTH) tail) {
  const index_t at = start + offset, tail_start = total / WIDTH * WIDTH;
  PACKED(WIDTH) bits = 0;
  if (PHASE && is_wanted && at == tail_start)
    bits = tail;
  if (is_wanted && (!PHASE || at < tail_start))
    bits = *(global const PACKED(WIDTH) *)(x + (offset_t)start + offset);
  return UNPACK(WIDTH, bits);
}

/* The array is wrapped because Vivante's compiler refuses a private array as an argument. */
typedef struct {
  real weights[TAPS + 3]; /* with room for the zeros that end a row of the image */
} held_filter;

#ifdef SUB_GROUPS
INLINED real load_weight(image_or_buffer h, uint tap) {
#ifdef READS_IMAGE
  const uint column = tap % FILTER_COLUMNS;
  return shuffle(read_four(h, tap / FILTER_COLUMNS, column / 4 * 4), (uint2)(column % 4)).x;
#else
  return LOAD(1, h, tap);
#endif
}

/* All of a sub-group's work-items must call this. */
INLINED void load_filter(held_filter *filter, image_or_buffer h) {
  real own = 0;
  uint turn = 0;
  UNROLLED for (uint tap = 0; tap < TAPS; tap++) {
    if (turn == 0)
      own = load_weight(h, min(tap + get_sub_group_local_id(), TAPS - 1u));
    filter->weights[tap] = sub_group_broadcast(own, turn);
    turn = turn + 1 < get_sub_group_size() ? turn + 1 : 0;
  }
}
#elif defined(READS_IMAGE)
INLINED void load_filter(held_filter *filter, image_or_buffer h) {
  UNROLLED for (int row = 0; row < FILTER_ROWS; row++) {
    UNROLLED for (int column = 0; column < FILTER_COLUMNS; column += 4) {
      const REAL(4) four = read_four(h, row, column);
      SPREAD(4, four, filter->weights, row * FILTER_COLUMNS + column);
    }
  }
}
#else
INLINED void load_filter(held_filter *filter, image_or_buffer h) {
  UNROLLED for (int tap = 0; tap + 4 <= TAPS; tap += 4) {
    const REAL(4) four = LOAD_ALIGNED(4, h, tap);
    SPREAD(4, four, filter->weights, tap);
  }
  UNROLLED for (int tap = TAPS / 4 * 4; tap < TAPS; tap++) {
    filter->weights[tap] = LOAD(1, h, tap);
  }
}
#endif

/* Without `checks_bounds`, the block and its halo must lie inside the image. */
INLINED void compute_block(global const storage *x, const held_filter *filter, global storage *y,
                           index_t top, index_t column, index_t rows, index_t columns,
                           const bool checks_bounds) {
  const PACKED(WIDTH) tail = load_tail(x, rows * columns);

  /* Each input row is loaded once, into `line`, and added to every output row that it affects.
     Indices left of or above the image wrap around, so one comparison checks both ends. */
  pixels sums[ROWS] = {0}, centres[ROWS];
  UNROLLED for (int in_row = -HALO_ROWS; in_row < ROWS + HALO_ROWS; in_row++) {
    const index_t left = column - skew(in_row), start = (top + in_row) * columns + left;
    real line[WIDTH + 2 * MARGIN];
    UNROLLED for (int at = -MARGIN; at <= MARGIN; at += WIDTH) {
      const bool is_wanted = top + in_row < rows && (PHASE || left + at < columns);
      const pixels value = checks_bounds
                               ? load_checked(x, start, at, is_wanted, rows * columns, tail)
                               : LOAD_ALIGNED(WIDTH, x + start, at);
      SPREAD(WIDTH, value, line, MARGIN + at);
    }
    /* A vector that straddles a row's end holds pixels of the neighbouring row. */
    UNROLLED for (int at = -MARGIN; at < MARGIN + WIDTH; at++) {
      if (checks_bounds && PHASE && left + at >= columns)
        line[MARGIN + at] = 0;
    }
    if (in_row >= 0 && in_row < ROWS)
      centres[in_row] = GATHER(WIDTH, line, MARGIN, 1);
    UNROLLED for (int tap = 0; tap < TAPS; tap++) {
      const int row = in_row + HALO_ROWS - tap / FILTER_COLUMNS;
      const int first = MARGIN - HALO_COLUMNS + skew(in_row) - skew(row) + tap % FILTER_COLUMNS;
      if (row >= 0 && row < ROWS)
        sums[row] = add_tap(sums[row], GATHER(WIDTH, line, first, 1), filter->weights[tap]);
    }
  }

  const bool is_whole = top + ROWS <= rows && (!PHASE || (column > 0 && column + WIDTH <= columns));
  UNROLLED for (int row = 0; row < ROWS; row++) {
    sums[row] = finish_sum(sums[row], centres[row]);
  }
  if (!checks_bounds || is_whole) {
    UNROLLED for (int row = 0; row < ROWS; row++) {
      STORE_ALIGNED(WIDTH, sums[row], y, (top + row) * columns + column - skew(row));
    }
  } else {
    UNROLLED for (int row = 0; row < ROWS; row++) {
      const index_t left = column - skew(row);
      if (top + row < rows)
        store_part(sums[row], y, (top + row) * columns + left, left, columns);
    }
  }
}

/* Bounds checks cost little if rows are whole vectors, or if the window is so small that memory is
   the limit. Otherwise groups in the image's interior take a copy of the code without them. */
kernel void stencil(global const storage *restrict x, image_or_buffer UNALIASED h,
                    global storage *restrict y, index_t rows, index_t columns) {
  const index_t column = get_global_id(0) * WIDTH, top = get_global_id(1) * ROWS;
  held_filter filter;
  load_filter(&filter, h);
  if (column >= columns + MAX_SKEW || top >= rows)
    return;
  const index_t group_width = get_local_size(0) * WIDTH, group_left = get_group_id(0) * group_width;
  if (PHASE && TAPS > 9 && top >= HALO_ROWS && top + ROWS + HALO_ROWS <= rows &&
      group_left >= MARGIN + MAX_SKEW && group_left + group_width + MARGIN <= columns)
    compute_block(x, &filter, y, top, column, rows, columns, false);
  else
    compute_block(x, &filter, y, top, column, rows, columns, true);
}
