/* One FFT pass for CPUs, with a line in each vector lane. stage.cl and pass.cl explain the terms.

   A group is one work-item. It copies STRIPS strips of WIDTH lines to local memory, transforms them
   while they stay in the cache, and copies them back. With 4 lanes, and lines a, b, c and d:

     contiguous lines   a0 a1 a2 .. b0 b1 b2 .. c0 c1 c2 .. d0 d1 d2 ..   are transposed
     interleaved lines  a0 b0 c0 d0 .. a1 b1 c1 d1 .. a2 b2 c2 d2 ..      move as they are
     the strip          (a0 b0 c0 d0) (a1 b1 c1 d1) ..                    in digit-reversed order

   Where vectors do not divide a line or a run of lines, the last one overlaps the one before it.

   tuned_cpu.c sets these, with the knobs as upper limits. The names of strip.cl apply too.

   -D name       Meaning                    Values                                  Knob
   WIDTH         Lines in a strip           1, 2, 4, 8, 16                          `width`
   STRIPS        Strips for each work-item  1 up; 2 up unless WIDTH divides RUN     `lines`
   RUN           Interleaved lines that     STRIDE or INNER, and at least WIDTH;
                 may share a strip          WIDTH if lines are contiguous
   PREFETCHES    Whether the stages fetch   0, or 1 if lines are interleaved
                 the next work-item's lines
   BYPASS_CACHE  Non-temporal stores        Defined or not                          `bypass` */
#include "fourier/pass.cl"

#define SOURCE_IS_INTERLEAVED (STRIDE > 1)
#define TARGET_IS_INTERLEAVED (TARGET_STRIDE > 1)

/* Interleaved lines do their first stage as they are loaded, and their last as they are stored. */
#define STORE_DOES_LAST_STAGE (TARGET_IS_INTERLEAVED && STAGES > 1)
#define STRIP_SPACE local
#define STRIP_LENGTH LENGTH
#define FIRST_STAGE (SOURCE_IS_INTERLEAVED ? 1 : 0)
#define END_STAGE (STORE_DOES_LAST_STAGE ? LAST_STAGE : STAGES)
#define PREFETCHING_STAGES (END_STAGE - FIRST_STAGE)
#define PREFETCHED_REALS (PREFETCHES ? STRIP_REALS : 0)
#include "fourier/strip.cl"

/* A work-item's lines. */
typedef struct {
  index_t first_line;
  uint lines;
} tile;

#define TILE_LINES (STRIPS * WIDTH)
#define TILES_PER_RUN ((RUN + TILE_LINES - 1) / TILE_LINES)

/* A run's last tile takes lines from the one before it if it would have fewer than WIDTH, so strips
   overlap only within a tile, all of which is loaded before any of it is stored. */
FORCE_INLINE tile tile_of(index_t group) {
  tile own = {group * TILE_LINES, TILE_LINES};
  if (SOURCE_IS_INTERLEAVED && RUN % TILE_LINES != 0) {
    const uint at = group % TILES_PER_RUN, first = min(at * TILE_LINES, (uint)RUN - WIDTH);
    own.first_line = group / TILES_PER_RUN * RUN + first;
    own.lines = (at + 1 < TILES_PER_RUN ? min(first + TILE_LINES, (uint)RUN - WIDTH) : RUN) - first;
  }
  return own;
}

/* Where strip `at` starts, in lines from the tile's first. */
FORCE_INLINE uint strip_start(tile own, uint at) {
  return RUN % WIDTH ? min(at * WIDTH, own.lines - WIDTH) : at * WIDTH;
}

/* Contiguous lines move as squares of WIDTH x WIDTH reals, two at a time to fill cache lines. */
#define SQUARES (LENGTH >= WIDTH ? 2 : 1)
#define SQUARE_REALS (SQUARES * WIDTH)

FORCE_INLINE uint square_start(uint first) {
  return 2 * LENGTH % SQUARE_REALS ? min(first, 2 * (uint)LENGTH - SQUARE_REALS) : first;
}

/* Lanes past the last line repeat it. The lines are short and share pages, where the hardware's
   prefetcher cannot follow WIDTH streams, so the next strip is prefetched here. */
FORCE_INLINE void load_contiguous(local point *strip, global const storage *x, index_t first_line,
                                  index_t lines, index_t hop) {
  for (uint each = 0; each < 2 * LENGTH; each += SQUARE_REALS) {
    const uint first = square_start(each);
    lanes rows[SQUARE_REALS];
    UNROLLED for (uint at = 0; at < SQUARE_REALS; at++) {
      const uint lane = at / SQUARES, square = at % SQUARES * WIDTH;
      const index_t line = min(first_line + number_in_lane(lane), lines - 1);
      rows[square + lane] = load_lanes(x + line_source(line, hop) + (first + square));
      if (square == 0)
        READ_NEXT_TILE(x + line_source(first_line + WIDTH, hop) + (first + at) * WIDTH);
    }
    transpose_squares(rows, SQUARES);
    UNROLLED for (uint at = 0; at < SQUARE_REALS / 2; at++) {
      strip[SLOT(sample_positions[first / 2 + at])] = make_point(rows[2 * at], rows[2 * at + 1]);
    }
  }
}

FORCE_INLINE void store_contiguous(local const point *strip, global storage *y, index_t first_line,
                                   index_t lines) {
  index_t targets[WIDTH];
  UNROLLED for (uint lane = 0; lane < WIDTH; lane++) {
    targets[lane] = line_target(first_line + number_in_lane(lane));
  }
  for (uint each = 0; each < 2 * LENGTH; each += SQUARE_REALS) {
    const uint first = square_start(each);
    lanes rows[SQUARE_REALS];
    local const point *start = strip + SLOT(first / 2);
    UNROLLED for (uint at = 0; at < SQUARE_REALS; at++) {
      rows[at] = at % 2 ? start[at / 2].im : start[at / 2].re;
    }
    transpose_squares(rows, SQUARES);
    UNROLLED for (uint at = 0; at < SQUARE_REALS; at++) {
      const uint lane = at / SQUARES, square = at % SQUARES * WIDTH;
      if (SOURCE_IS_INTERLEAVED || first_line + number_in_lane(lane) < lines)
        store_lanes(rows[square + lane], y + targets[lane] + (first + square));
    }
  }
}

/* The prefetch distance, in positions along the line. Each position lies in a page of its own,
   where the hardware's prefetcher has no history. */
#define POSITIONS_AHEAD 2

/* Loads all the strips, and does stage 0 on the way. */
FORCE_INLINE void load_interleaved(local point *strips, global const storage *source,
                                   global const real *roots, tile own) {
  const uint sets = LENGTH / stages[0].block;
  for (uint set = 0; set < sets; set++, source += 2 * (index_t)STRIDE) {
    local point *start = strips + SLOT(sample_positions[set]);
    ROLLED for (uint strip = 0; strip * WIDTH < own.lines; strip++, start += STRIP_PITCH) {
      const uint offset = strip_start(own, strip);
      const stage_twiddles twiddles = line_twiddles(roots, 0, own.first_line + offset, 0);
      register_block block;
      FULLY_UNROLLED for (uint at = 0; at < stages[0].block; at++) {
        global const storage *from = source + 2 * offset + 2 * (index_t)STRIDE * at * sets;
        READ_NEXT_TILE(from + POSITIONS_AHEAD * 2 * (index_t)STRIDE);
        block.at[at] = load_points(from);
      }
      transform_block(&block, &twiddles, 0);
      write_block(&block, start, 0);
    }
  }
}

/* Stores a tile's strips, and does the last stage on the way, unless the load did it. */
FORCE_INLINE void store_interleaved(local const point *strips, global storage *y,
                                    global const real *roots, tile own) {
  global storage *target = y + line_target(own.first_line);
  for (uint k = 0; k < stages[LAST_STAGE].step; k++, target += 2 * (index_t)TARGET_STRIDE) {
    local const point *start = strips + SLOT(k);
    ROLLED for (uint strip = 0; strip * WIDTH < own.lines; strip++, start += STRIP_PITCH) {
      const uint offset = strip_start(own, strip);
      register_block block;
      read_block(&block, start, LAST_STAGE);
      if (STORE_DOES_LAST_STAGE) {
        const stage_twiddles twiddles =
            line_twiddles(roots, LAST_STAGE, own.first_line + offset, k);
        transform_block(&block, &twiddles, LAST_STAGE);
      }
      FULLY_UNROLLED for (uint at = 0; at < stages[LAST_STAGE].block; at++) {
        store_points(block.at[at], target + 2 * offset +
                                       2 * (index_t)TARGET_STRIDE * position_of(LAST_STAGE, at));
      }
    }
  }
}

kernel FIXED_GROUP(1, 1) void fourier_pass(global const storage *restrict x, global storage *y,
                                           global const real *restrict roots, index_t lines,
                                           index_t hop) {
  local point strips[STRIPS * STRIP_PITCH];
  align_stack();
  global const storage *input = IN_PLACE ? y : x;
  const tile own = tile_of(get_group_id(0));
  const prefetch_range next_tile = {input + line_source(own.first_line + TILE_LINES, hop),
                                    STRIPS * STRIP_REALS, 2 * TILE_LINES, 2 * (index_t)STRIDE};
  if (SOURCE_IS_INTERLEAVED)
    load_interleaved(strips, input + line_source(own.first_line, hop), roots, own);
  for (uint at = 0; at * WIDTH < own.lines; at++) {
    local point *strip = strips + at * STRIP_PITCH;
    const tile single = {own.first_line + strip_start(own, at), WIDTH};
    prefetcher ahead = {.source = next_tile, .offset = at * STRIP_REALS};
    if (!SOURCE_IS_INTERLEAVED)
      load_contiguous(strip, input, single.first_line, lines, hop);
    transform_strip(strip, roots, single.first_line, &ahead);
    if (!TARGET_IS_INTERLEAVED)
      store_contiguous(strip, y, single.first_line, lines);
    else if (REORDERS)
      store_interleaved(strip, y, roots, single);
  }
  if (!REORDERS)
    store_interleaved(strips, y, roots, own);
}
