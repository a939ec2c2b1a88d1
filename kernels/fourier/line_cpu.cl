/* A pass for CPUs over long lines in one piece, here of LENGTH x WIDTH points. Each lane transforms
   every WIDTH-th point, and a last stage joins the lanes. So a strip holds one line, not WIDTH of
   them, and stays in a nearer cache. A work-item does STRIPS lines, one after another. */
#include "fourier/strip.cl"

#define FIRST_STAGE 1
#define END_STAGE STAGES
#define STRIP_REALS (2 * LENGTH * WIDTH)

/* Memory would rest while a line is transformed, so each round of butterflies asks for a share of
   what is to be loaded and stored next. Short lines look further ahead. */
#define LINES_AHEAD (STRIP_REALS < 512 ? 512 / STRIP_REALS : 1)
#define CACHE_LINE (64 / (uint)sizeof(PACKED(1)))
#define ROUNDS (STAGES * LENGTH / POINTS)
#ifdef BYPASS_CACHE
#define FETCHES_TARGET false
#else
#define FETCHES_TARGET true
#endif
#define FETCH_AHEAD                                                                                \
  UNROLLED for (uint each = 0; each * ROUNDS * CACHE_LINE < STRIP_REALS; each++) {                 \
    READ_NEXT_TILE(next_source + fetched % STRIP_REALS);                                           \
    if (FETCHES_TARGET)                                                                            \
      READ_NEXT_TILE(next_target + fetched % STRIP_REALS);                                         \
    fetched += CACHE_LINE;                                                                         \
  }

/* Stores WIDTH frequencies from k, and those that are multiples of LENGTH higher. */
FOLDED void join_lanes(local const point *strip, global const real *roots, uint k,
                       global storage *target) {
  lanes rows[2 * WIDTH];
  UNROLLED for (uint lane = 0; lane < WIDTH; lane++) {
    const point each = strip[SLOT(k) + LINE_IN_LANE(lane)];
    rows[lane] = each.re;
    rows[WIDTH + lane] = each.im;
  }
  TRANSPOSE(rows, 2)
  point held[WIDTH];
  UNROLLED for (uint lane = 0; lane < WIDTH; lane++) held[LINE_IN_LANE(lane)] =
      make_point(rows[lane], rows[WIDTH + lane]);
  UNROLLED for (uint level = 0; level < WIDTH_BITS; level++) {
    const point first_root = root(roots, LENGTH << level, k, true);
    UNROLLED for (uint pair = 0; pair < WIDTH / 2; pair++) {
      const uint gap = WIDTH / 2 >> level, a = pair + pair / gap * gap;
      const point factor = turn(first_root, reverse(pair / gap, level) * HALF_TURN >> level);
      BUTTERFLY(held[a], held[a + gap], factor);
    }
  }
  UNROLLED for (uint at = 0; at < WIDTH; at++) {
    const point mixed = zip(held[reverse(at, WIDTH_BITS)]);
    STORE_OUTPUT(WIDTH, mixed.re, target + 2 * k, 2 * at * LENGTH);
    STORE_OUTPUT(WIDTH, mixed.im, target + 2 * k, 2 * at * LENGTH + WIDTH);
  }
}

kernel FIXED_GROUP(1, 1) void fourier_pass(global const storage *restrict x, global storage *y,
                                           global const real *restrict roots, index_t lines,
                                           index_t hop) {
  local point strip[PITCH];
  const index_t first_line = (index_t)get_group_id(0) * STRIPS;
  for (index_t line = first_line; line < min(lines, first_line + STRIPS); line++) {
    global const storage *source = SOURCE + line_source(line, hop);
    global const storage *next_source = SOURCE + line_source(line + LINES_AHEAD, hop);
    global const storage *next_target = y + line_target(line + LINES_AHEAD - 1) * WIDTH;
    uint fetched = 0;
    for (uint set = 0; set < LENGTH / POINTS; set++, source += 2 * WIDTH) {
      FETCH_ROOTS(0, line, 0);
      point held[POINTS];
      UNROLLED for (uint at = 0; at < POINTS; at++) held[at] =
          load_run(source + at * (STRIP_REALS / POINTS));
      FETCH_AHEAD
      BUTTERFLIES(0, held)
      local point *start = strip + SLOT(reverse(set, LENGTH_BITS));
      UNROLLED for (uint at = 0; at < POINTS; at++) start[SLOT(frequency(0, at))] = held[at];
    }
    TRANSFORM_STRIP
    global storage *target = y + line_target(line) * WIDTH;
    for (uint k = 0; k < LENGTH; k += WIDTH)
      join_lanes(strip, roots, k, target);
  }
}
