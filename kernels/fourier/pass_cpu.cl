/* A pass for CPUs. A work-item copies STRIPS strips of WIDTH lines to local memory, with a line in
   each lane, transforms them there while they stay in the cache, and copies them back. */
#include "common/prefetch.cl"
#include "fourier/pass.cl"

/* A hop may leave x unaligned, and PoCL splits a vload whose lanes are shuffled next. */
typedef PACKED(WIDTH) unaligned __attribute__((aligned(sizeof(PACKED(1)))));
#define LOAD_LANES(p, i) UNPACK(WIDTH, *(global const unaligned *)((p) + (i)))

/* Lines in one piece move as squares of WIDTH reals: two at a time, to fill whole cache lines. */
#define SQUARES (LENGTH >= WIDTH ? 2 : 1)

#define TRANSPOSE(rows)                                                                            \
  UNROLLED for (uint size = WIDTH / 2; size > 0; size /= 2) {                                      \
    UNROLLED for (uint at = 0; at < SQUARES * WIDTH; at++) if (!(at & size)) {                     \
      const point traded = trade(make_point(rows[at], rows[at + size]), size);                     \
      rows[at] = traded.re;                                                                        \
      rows[at + size] = traded.im;                                                                 \
    }                                                                                              \
  }

/* Stages step by powers of two, so gaps keep their points, and the strips, in different sets of
   the cache. Slots add up, for positions with no bit in common. */
#define SLOT(position) ((position) + (position) / 32 + (position) / 1024)
#define PITCH (SLOT(LENGTH) + 2)

/* The early stages finish one block of points after another, in the first level of the cache. */
#define BLOCK_LIMIT (16384 / (uint)sizeof(point))
#define BLOCK (LENGTH < BLOCK_LIMIT ? LENGTH : BLOCK_LIMIT)

/* Lanes past the last line repeat it. Short lines share pages, where the hardware cannot follow
   WIDTH streams, so the next strip is fetched by hand. */
FOLDED void gather_along(local point *strip, global const storage *x, index_t first_line,
                         index_t lines, index_t hop) {
  for (uint first = 0; first < 2 * LENGTH; first += SQUARES * WIDTH) {
    lanes rows[SQUARES * WIDTH];
    UNROLLED for (uint at = 0; at < SQUARES * WIDTH; at++) {
      const uint lane = at / SQUARES, square = at % SQUARES * WIDTH;
      const index_t line = min(first_line + LINE_IN_LANE(lane), lines - 1);
      rows[square + lane] = LOAD_LANES(x + line_source(line, hop), first + square);
      if (LENGTH == BLOCK && square == 0)
        PREFETCH(x + line_source(first_line + WIDTH, hop) + (first + at) * WIDTH);
    }
    TRANSPOSE(rows)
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
    TRANSPOSE(rows)
    UNROLLED for (uint at = 0; at < SQUARES * WIDTH; at++) {
      const uint lane = at / SQUARES, square = at % SQUARES * WIDTH;
      if (STRIDE > 1 || first_line + LINE_IN_LANE(lane) < lines)
        STORE_OUTPUT(WIDTH, rows[square + lane], y + targets[lane], first + square);
    }
  }
}

/* Each row lies in a page of its own, where the hardware has no history to fetch by. */
#define ROWS_AHEAD 6

FOLDED void gather_across(local point *strips, global const storage *source) {
  for (uint at = 0; at < LENGTH; at++, source += 2 * STRIDE) {
    local point *start = strips + SLOT(SORTS ? reverse(at, LENGTH_BITS) : at);
    UNROLLED for (uint each = 0; each < 2 * STRIPS * WIDTH; each += 64 / sizeof(PACKED(1))) {
      PREFETCH(source + ROWS_AHEAD * 2 * STRIDE + each);
    }
    UNROLLED for (uint strip = 0; strip < STRIPS; strip++) start[strip * PITCH] =
        trade(make_point(LOAD_LANES(source, 2 * strip * WIDTH),
                         LOAD_LANES(source, (2 * strip + 1) * WIDTH)),
              1);
  }
}

FOLDED void scatter_across(local const point *strips, uint count, global storage *target) {
  for (uint at = 0; at < LENGTH; at++, target += 2 * TARGET_STRIDE) {
    for (uint strip = 0; strip < count; strip++) {
      const point mixed = trade(strips[strip * PITCH + SLOT(at)], 1);
      STORE_ALIGNED(WIDTH, mixed.re, target, 2 * strip * WIDTH);
      STORE_ALIGNED(WIDTH, mixed.im, target, (2 * strip + 1) * WIDTH);
    }
  }
}

/* The strip holds time in bit-reversed order, so each stage works in place. */
#define STAGE(stage, points, length)                                                               \
  for (uint k = 0; k < SPACING(stage); k++) {                                                      \
    FETCH_ROOTS(stage, line, k);                                                                   \
    for (uint first = k; first < (length); first += SPAN(stage) << LEVELS(stage)) {                \
      local point *start = (points) + SLOT(first);                                                 \
      point held[POINTS];                                                                          \
      UNROLLED for (uint at = 0; at < POINTS; at++) held[at] = start[SLOT(frequency(stage, at))];  \
      BUTTERFLIES(stage, held)                                                                     \
      UNROLLED for (uint at = 0; at < POINTS; at++) start[SLOT(frequency(stage, at))] = held[at];  \
    }                                                                                              \
  }
#define IS_EARLY(stage) (SPAN(stage) << LEVELS(stage) <= BLOCK)
#define EARLY_STAGE(stage)                                                                         \
  if (IS_EARLY(stage))                                                                             \
  STAGE(stage, strip + SLOT(block), BLOCK)
#define LATE_STAGE(stage)                                                                          \
  if (!IS_EARLY(stage))                                                                            \
  STAGE(stage, strip, LENGTH)

kernel FIXED_GROUP(1, 1) void fourier_pass(global const storage *restrict x, global storage *y,
                                           global const real *restrict roots, index_t lines,
                                           index_t hop) {
  local point strips[STRIPS * PITCH];
  const index_t first_line = (index_t)get_group_id(0) * STRIPS * WIDTH;
  if (!SORTS || STRIDE > 1)
    gather_across(strips, SOURCE + line_source(first_line, hop));
  for (uint at = 0; at < STRIPS; at++) {
    local point *strip = strips + at * PITCH;
    const index_t line = first_line + at * WIDTH;
    if (SORTS && STRIDE == 1)
      gather_along(strip, SOURCE, line, lines, hop);
    for (uint block = 0; block < LENGTH; block += BLOCK) {
      EACH_STAGE(EARLY_STAGE)
    }
    EACH_STAGE(LATE_STAGE)
    if (SORTS && INNER == 1)
      scatter_along(strip, y, line, lines);
    else if (SORTS)
      scatter_across(strip, 1, y + line_target(line));
  }
  if (!SORTS)
    scatter_across(strips, STRIPS, y + line_target(first_line));
}
