/* A pass for CPUs. A work-item copies STRIPS strips of WIDTH lines to local memory, with a line in
   each lane, transforms them there while they stay in the cache, and copies them back. */
#include "fourier/strip.cl"

/* Lines in one piece move as squares of WIDTH reals: two at a time, to fill whole cache lines. */
#define SQUARES (LENGTH >= WIDTH ? 2 : 1)

/* Lanes past the last line repeat it. The lines are short and share pages, where the hardware
   cannot follow WIDTH streams, so the next strip is fetched by hand. */
FOLDED void gather_along(local point *strip, global const storage *x, index_t first_line,
                         index_t lines, index_t hop) {
  for (uint first = 0; first < 2 * LENGTH; first += SQUARES * WIDTH) {
    lanes rows[SQUARES * WIDTH];
    UNROLLED for (uint at = 0; at < SQUARES * WIDTH; at++) {
      const uint lane = at / SQUARES, square = at % SQUARES * WIDTH;
      const index_t line = min(first_line + LINE_IN_LANE(lane), lines - 1);
      rows[square + lane] = LOAD_LANES(x + line_source(line, hop), first + square);
      if (square == 0)
        READ_NEXT_TILE(x + line_source(first_line + WIDTH, hop) + (first + at) * WIDTH);
    }
    TRANSPOSE(rows, SQUARES)
    local point *start = strip + SLOT(reverse(first / 2, LENGTH_BITS));
    UNROLLED for (uint at = 0; at < SQUARES * WIDTH / 2; at++)
        start[SLOT(reverse(at, LENGTH_BITS))] = make_point(rows[2 * at], rows[2 * at + 1]);
  }
}

FOLDED void scatter_along(local const point *strip, global storage *y, index_t first_line,
                          index_t lines) {
  index_t targets[WIDTH];
  UNROLLED for (uint lane = 0; lane < WIDTH; lane++) targets[lane] =
      line_target(first_line + LINE_IN_LANE(lane));
  for (uint first = 0; first < 2 * LENGTH; first += SQUARES * WIDTH) {
    lanes rows[SQUARES * WIDTH];
    local const point *start = strip + SLOT(first / 2);
    UNROLLED for (uint at = 0; at < SQUARES * WIDTH; at++) rows[at] =
        at % 2 ? start[at / 2].im : start[at / 2].re;
    TRANSPOSE(rows, SQUARES)
    UNROLLED for (uint at = 0; at < SQUARES * WIDTH; at++) {
      const uint lane = at / SQUARES, square = at % SQUARES * WIDTH;
      if (STRIDE > 1 || first_line + LINE_IN_LANE(lane) < lines)
        STORE_OUTPUT(WIDTH, rows[square + lane], y + targets[lane], first + square);
    }
  }
}

/* Interleaved lines do their first stage as they are loaded, and their last as they are stored. */
#define LOADS_ACROSS (!SORTS || STRIDE > 1)
#define STORES_ACROSS (!SORTS || INNER > 1)
#define FIRST_STAGE LOADS_ACROSS
#define ENDS_IN_STORE (STORES_ACROSS && STAGES > 1)
#define END_STAGE (STAGES - ENDS_IN_STORE)
#define FETCH_AHEAD

/* Each row lies in a page of its own, where the hardware has no history to fetch by. */
#define ROWS_AHEAD (SORTS ? 2 : 2 * POINTS)

FOLDED void gather_across(local point *strips, global const storage *source,
                          global const real *roots, index_t first_line) {
  for (uint set = 0; set < LENGTH / POINTS; set++) {
    local point *start = strips + SLOT(SORTS ? reverse(set, LENGTH_BITS) : set * POINTS);
    global const storage *run = source + 2 * STRIDE * (SORTS ? set : set * POINTS);
    ROLLED for (uint strip = 0; strip < STRIPS; strip++, start += PITCH, run += 2 * WIDTH) {
      FETCH_ROOTS(0, first_line + strip * WIDTH, 0);
      point held[POINTS];
      UNROLLED for (uint at = 0; at < POINTS; at++) {
        global const storage *own =
            run + 2 * STRIDE * (SORTS ? at * LENGTH / POINTS : frequency(0, at));
        READ_NEXT_TILE(own + ROWS_AHEAD * 2 * STRIDE);
        held[at] = load_run(own);
      }
      BUTTERFLIES(0, held)
      UNROLLED for (uint at = 0; at < POINTS; at++) start[SLOT(frequency(0, at))] = held[at];
    }
  }
}

FOLDED void scatter_across(local const point *strips, uint count, global storage *target,
                           global const real *roots, index_t first_line) {
  for (uint k = 0; k < SPACING(STAGES - 1); k++) {
    local const point *start = strips + SLOT(k);
    global storage *run = target + 2 * TARGET_STRIDE * k;
    ROLLED for (uint strip = 0; strip < count; strip++, start += PITCH, run += 2 * WIDTH) {
      point held[POINTS];
      UNROLLED for (uint at = 0; at < POINTS; at++) held[at] =
          start[SLOT(frequency(STAGES - 1, at))];
      if (ENDS_IN_STORE) {
        FETCH_ROOTS(STAGES - 1, first_line + strip * WIDTH, k);
        BUTTERFLIES(STAGES - 1, held)
      }
      UNROLLED for (uint at = 0; at < POINTS; at++) {
        const point mixed = zip(held[at]);
        global storage *own = run + 2 * TARGET_STRIDE * frequency(STAGES - 1, at);
        STORE_ALIGNED(WIDTH, mixed.re, own, 0);
        STORE_ALIGNED(WIDTH, mixed.im, own, WIDTH);
      }
    }
  }
}

kernel FIXED_GROUP(1, 1) void fourier_pass(global const storage *restrict x, global storage *y,
                                           global const real *restrict roots, index_t lines,
                                           index_t hop) {
  local point strips[STRIPS * PITCH];
  const index_t first_line = (index_t)get_group_id(0) * STRIPS * WIDTH;
  if (LOADS_ACROSS)
    gather_across(strips, SOURCE + line_source(first_line, hop), roots, first_line);
  for (uint at = 0; at < STRIPS; at++) {
    local point *strip = strips + at * PITCH;
    const index_t line = first_line + at * WIDTH;
    if (!LOADS_ACROSS)
      gather_along(strip, SOURCE, line, lines, hop);
    TRANSFORM_STRIP
    if (!STORES_ACROSS)
      scatter_along(strip, y, line, lines);
    else if (SORTS)
      scatter_across(strip, 1, y + line_target(line), roots, line);
  }
  if (!SORTS)
    scatter_across(strips, STRIPS, y + line_target(first_line), roots, first_line);
}
