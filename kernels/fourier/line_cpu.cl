/* One FFT pass for CPUs over long contiguous lines, here of LENGTH x WIDTH points. pass.cl explains
   the terms.

   Each lane transforms every WIDTH-th point, and an extra stage of radix WIDTH merges the lanes. So
   a strip holds one line, where pass_cpu.cl's holds WIDTH, and fits a nearer cache. With 4 lanes:

     point  0 1 2 3 4 5 6 7 8 ..
     lane   0 1 2 3 0 1 2 3 0 ..   apart from the order that deinterleave gives the lanes

   A group is one work-item, which does STRIPS lines, one after another.

   tuned_cpu.c sets these. The names of pass.cl apply too, with REORDERS 1 and a STRIDE of 1.

   -D name       Meaning                    Values                          Knob
   WIDTH         Lanes in a vector          1 to 16, a power of two, and    `width`, at most
                                            no more than LENGTH
   WIDTH_BITS    log2 of WIDTH              0 to 4
   STRIPS        Lines for each work-item   1 up
   BYPASS_CACHE  Non-temporal stores        Defined or not                  `bypass` */

/* Stage 0 is done as the line is loaded. */
#define FIRST_STAGE 1
#define END_STAGE STAGES
#define PREFETCHES 1
#include "fourier/strip.cl"

/* The prefetch distance: one line, and at least 512 reals. */
#define LINES_AHEAD (STRIP_REALS < 512 ? 512 / STRIP_REALS : 1)

/* Loads a line into the strip, and does stage 0 on the way. */
FORCE_INLINE void load_line(local point *strip, global const storage *source,
                            global const real *roots, index_t line, prefetcher *ahead) {
  for (uint set = 0; set < LENGTH / RADIX; set++, source += 2 * WIDTH) {
    const stage_twiddles twiddles = load_twiddles(roots, 0, line, 0);
    register_block block;
    UNROLLED for (uint at = 0; at < RADIX; at++) {
      block.at[at] = load_points(source + at * (STRIP_REALS / RADIX));
    }
    prefetch_share(ahead);
    transform_block(&block, &twiddles, 0);
    write_block(&block, strip + SLOT(reverse_bits(set, LENGTH_BITS)), 0);
  }
}

/* Merges the lanes' transforms at the WIDTH frequencies from k. It stores those frequencies, and
   the ones that are a multiple of LENGTH higher. */
FORCE_INLINE void merge_lanes(local const point *strip, global const real *roots, uint k,
                              global storage *target) {
  /* After the transposition a vector holds one lane's transform, with a frequency in each lane. */
  lanes rows[2 * WIDTH];
  UNROLLED for (uint lane = 0; lane < WIDTH; lane++) {
    const point each = strip[SLOT(k) + number_in_lane(lane)];
    rows[lane] = each.re;
    rows[WIDTH + lane] = each.im;
  }
  transpose_squares(rows, 2);
  point points[WIDTH];
  UNROLLED for (uint lane = 0; lane < WIDTH; lane++) {
    points[number_in_lane(lane)] = make_point(rows[lane], rows[WIDTH + lane]);
  }
  UNROLLED for (uint level = 0; level < WIDTH_BITS; level++) {
    const point base = twiddle(roots, LENGTH << level, k, true);
    UNROLLED for (uint pair = 0; pair < WIDTH / 2; pair++) {
      const uint gap = WIDTH / 2 >> level, first = pair + pair / gap * gap;
      const point factor = rotate_point(base, reverse_bits(pair / gap, level) * HALF_TURN >> level);
      const butterfly_outputs out = butterfly(points[first], points[first + gap], factor);
      points[first + gap] = out.difference;
      points[first] = out.sum;
    }
  }
  UNROLLED for (uint at = 0; at < WIDTH; at++) {
    const point pair = interleave(points[reverse_bits(at, WIDTH_BITS)]);
    STORE_OUTPUT(WIDTH, pair.re, target + 2 * k, 2 * at * LENGTH);
    STORE_OUTPUT(WIDTH, pair.im, target + 2 * k, 2 * at * LENGTH + WIDTH);
  }
}

kernel FIXED_GROUP(1, 1) void fourier_pass(global const storage *restrict x, global storage *y,
                                           global const real *restrict roots, index_t lines,
                                           index_t hop) {
  local point strip[STRIP_PITCH];
  global const storage *input = IN_PLACE ? y : x;
  const index_t first_line = (index_t)get_group_id(0) * STRIPS;
  for (index_t line = first_line; line < min(lines, first_line + STRIPS); line++) {
    global const storage *source = input + line_source(line, hop);
    prefetcher ahead;
    ahead.source = input + line_source(line + LINES_AHEAD, hop);
    ahead.target = y + line_target(line + LINES_AHEAD - 1) * WIDTH;
    ahead.offset = 0;
    load_line(strip, source, roots, line, &ahead);
    transform_strip(strip, roots, line, &ahead);
    global storage *target = y + line_target(line) * WIDTH;
    for (uint k = 0; k < LENGTH; k += WIDTH)
      merge_lanes(strip, roots, k, target);
  }
}
