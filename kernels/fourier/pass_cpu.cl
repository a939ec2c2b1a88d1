/* One FFT pass for CPUs, with a line in each vector lane. pass.cl explains the terms.

   A group is one work-item. It copies STRIPS strips of WIDTH lines to local memory, transforms them
   while they stay in the cache, and copies them back. With 4 lanes, and lines a, b, c and d:

     contiguous lines   a0 a1 a2 .. b0 b1 b2 .. c0 c1 c2 .. d0 d1 d2 ..   are transposed
     interleaved lines  a0 b0 c0 d0 .. a1 b1 c1 d1 .. a2 b2 c2 d2 ..      move as they are
     the strip          (a0 b0 c0 d0) (a1 b1 c1 d1) ..                    in bit-reversed order

   tuned_cpu.c sets these, with the knobs as upper limits. The names of pass.cl apply too.

   -D name       Meaning                    Values                                  Knob
   WIDTH         Lines in a strip           1, 2, 4, 8, 16                          `width`
   STRIPS        Strips for each work-item  A power of two. If lines are            `lines`
                                            interleaved, STRIPS x WIDTH <= STRIDE
   BYPASS_CACHE  Non-temporal stores        Defined or not                          `bypass` */
#include "fourier/pass.cl"

#define SOURCE_IS_INTERLEAVED (!REORDERS || STRIDE > 1)
#define TARGET_IS_INTERLEAVED (!REORDERS || INNER > 1)

/* Interleaved lines do their first stage as they are loaded, and their last as they are stored. */
#define STORE_DOES_LAST_STAGE (TARGET_IS_INTERLEAVED && STAGES > 1)
#define FIRST_STAGE (SOURCE_IS_INTERLEAVED ? 1 : 0)
#define END_STAGE (STORE_DOES_LAST_STAGE ? LAST_STAGE : STAGES)
#define PREFETCHES 0
#include "fourier/strip.cl"

/* Contiguous lines move as squares of WIDTH x WIDTH reals, two at a time to fill cache lines. */
#define SQUARES (LENGTH >= WIDTH ? 2 : 1)

/* Lanes past the last line repeat it. The lines are short and share pages, where the hardware's
   prefetcher cannot follow WIDTH streams, so the next strip is prefetched here. */
FORCE_INLINE void load_contiguous(local point *strip, global const storage *x, index_t first_line,
                                  index_t lines, index_t hop) {
  for (uint first = 0; first < 2 * LENGTH; first += SQUARES * WIDTH) {
    lanes rows[SQUARES * WIDTH];
    UNROLLED for (uint at = 0; at < SQUARES * WIDTH; at++) {
      const uint lane = at / SQUARES, square = at % SQUARES * WIDTH;
      const index_t line = min(first_line + number_in_lane(lane), lines - 1);
      rows[square + lane] = load_lanes(x + line_source(line, hop) + (first + square));
      if (square == 0)
        READ_NEXT_TILE(x + line_source(first_line + WIDTH, hop) + (first + at) * WIDTH);
    }
    transpose_squares(rows, SQUARES);
    local point *start = strip + SLOT(reverse_bits(first / 2, LENGTH_BITS));
    UNROLLED for (uint at = 0; at < SQUARES * WIDTH / 2; at++) {
      start[SLOT(reverse_bits(at, LENGTH_BITS))] = make_point(rows[2 * at], rows[2 * at + 1]);
    }
  }
}

FORCE_INLINE void store_contiguous(local const point *strip, global storage *y, index_t first_line,
                                   index_t lines) {
  index_t targets[WIDTH];
  UNROLLED for (uint lane = 0; lane < WIDTH; lane++) {
    targets[lane] = line_target(first_line + number_in_lane(lane));
  }
  for (uint first = 0; first < 2 * LENGTH; first += SQUARES * WIDTH) {
    lanes rows[SQUARES * WIDTH];
    local const point *start = strip + SLOT(first / 2);
    UNROLLED for (uint at = 0; at < SQUARES * WIDTH; at++) {
      rows[at] = at % 2 ? start[at / 2].im : start[at / 2].re;
    }
    transpose_squares(rows, SQUARES);
    UNROLLED for (uint at = 0; at < SQUARES * WIDTH; at++) {
      const uint lane = at / SQUARES, square = at % SQUARES * WIDTH;
      if (STRIDE > 1 || first_line + number_in_lane(lane) < lines)
        STORE_OUTPUT(WIDTH, rows[square + lane], y + targets[lane], first + square);
    }
  }
}

/* The prefetch distance, in positions along the line. Each position lies in a page of its own,
   where the hardware's prefetcher has no history. */
#define POSITIONS_AHEAD (REORDERS ? 2 : 2 * RADIX)

/* Loads all the strips, and does stage 0 on the way. */
FORCE_INLINE void load_interleaved(local point *strips, global const storage *source,
                                   global const real *roots, index_t first_line) {
  for (uint set = 0; set < LENGTH / RADIX; set++) {
    local point *start = strips + SLOT(REORDERS ? reverse_bits(set, LENGTH_BITS) : set * RADIX);
    global const storage *run = source + 2 * STRIDE * (REORDERS ? set : set * RADIX);
    ROLLED for (uint strip = 0; strip < STRIPS; strip++, start += STRIP_PITCH, run += 2 * WIDTH) {
      const stage_twiddles twiddles = load_twiddles(roots, 0, first_line + strip * WIDTH, 0);
      register_block block;
      UNROLLED for (uint at = 0; at < RADIX; at++) {
        global const storage *from =
            run + 2 * STRIDE * (REORDERS ? at * LENGTH / RADIX : frequency(0, at));
        READ_NEXT_TILE(from + POSITIONS_AHEAD * 2 * STRIDE);
        block.at[at] = load_points(from);
      }
      transform_block(&block, &twiddles, 0);
      write_block(&block, start, 0);
    }
  }
}

/* Stores `count` strips, and does the last stage on the way, unless the load did it. */
FORCE_INLINE void store_interleaved(local const point *strips, uint count, global storage *target,
                                    global const real *roots, index_t first_line) {
  for (uint k = 0; k < frequency_step(LAST_STAGE); k++) {
    local const point *start = strips + SLOT(k);
    global storage *run = target + 2 * TARGET_STRIDE * k;
    ROLLED for (uint strip = 0; strip < count; strip++, start += STRIP_PITCH, run += 2 * WIDTH) {
      register_block block;
      read_block(&block, start, LAST_STAGE);
      if (STORE_DOES_LAST_STAGE) {
        const stage_twiddles twiddles =
            load_twiddles(roots, LAST_STAGE, first_line + strip * WIDTH, k);
        transform_block(&block, &twiddles, LAST_STAGE);
      }
      UNROLLED for (uint at = 0; at < RADIX; at++) {
        const point pair = interleave(block.at[at]);
        global storage *to = run + 2 * TARGET_STRIDE * frequency(LAST_STAGE, at);
        STORE_ALIGNED(WIDTH, pair.re, to, 0);
        STORE_ALIGNED(WIDTH, pair.im, to, WIDTH);
      }
    }
  }
}

kernel FIXED_GROUP(1, 1) void fourier_pass(global const storage *restrict x, global storage *y,
                                           global const real *restrict roots, index_t lines,
                                           index_t hop) {
  local point strips[STRIPS * STRIP_PITCH];
  global const storage *input = IN_PLACE ? y : x;
  const index_t first_line = (index_t)get_group_id(0) * STRIPS * WIDTH;
  if (SOURCE_IS_INTERLEAVED)
    load_interleaved(strips, input + line_source(first_line, hop), roots, first_line);
  for (uint at = 0; at < STRIPS; at++) {
    local point *strip = strips + at * STRIP_PITCH;
    const index_t line = first_line + at * WIDTH;
    if (!SOURCE_IS_INTERLEAVED)
      load_contiguous(strip, input, line, lines, hop);
    transform_strip(strip, roots, line, 0);
    if (!TARGET_IS_INTERLEAVED)
      store_contiguous(strip, y, line, lines);
    else if (REORDERS)
      store_interleaved(strip, 1, y + line_target(line), roots, line);
  }
  if (!REORDERS)
    store_interleaved(strips, STRIPS, y + line_target(first_line), roots, first_line);
}
