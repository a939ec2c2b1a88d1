/* One FFT pass for CPUs over long contiguous lines. stage.cl and pass.cl explain the terms.

   Each lane transforms every WIDTH-th point, and the last stage, of radix WIDTH, merges the lanes.
   So a strip holds one line, where pass_cpu.cl's holds WIDTH, and fits a nearer cache. With 4
   lanes:

     point  0 1 2 3 4 5 6 7 8 ..
     lane   0 1 2 3 0 1 2 3 0 ..   apart from the order that deinterleave gives the lanes

   A group is one work-item, which does STRIPS lines, one after another. If the strip outgrows
   local memory, each work-item has a part of a scratch buffer, which stays in the last cache.

   tuned_cpu.c sets these. The names of strip.cl apply too, with REORDERS 1 and a STRIDE of 1.

   -D name       Meaning                    Values                                  Knob
   WIDTH         Lanes in a vector          1, 2, 4, 8, 16; a divisor of LENGTH.    `width`, at most
                                            Its square is at most LENGTH, and
                                            divides that if the pass CONVOLVES
   STRIPS        Lines for each work-item   1 up
   SCRATCH_PITCH Vectors in such a part     0 if the strip is in local memory
   BYPASS_CACHE  Non-temporal stores        Defined or not                          `bypass` */

#if SCRATCH_PITCH
#define STRIP_SPACE global
#else
#define STRIP_SPACE local
#endif
#define STRIP_LENGTH (LENGTH / WIDTH)
#define FIRST_STAGE 1 /* stage 0 is done as the line is loaded */
#define END_STAGE LAST_STAGE
#define PREFETCHING_STAGES LAST_STAGE
#define PREFETCHED_REALS (2 * POINTS)
#include "fourier/strip.cl"

/* The prefetch distance: one line, and at least 512 reals. */
#define LINES_AHEAD (POINTS < 256 ? 256 / POINTS : 1)

/* A convolution transforms a line twice, and keeps the filtered spectrum after the strip. */
enum { WHOLE_TRANSFORM, TO_SPECTRUM, FROM_SPECTRUM };

typedef struct {
  global const storage *source;
  global storage *target;
  STRIP_SPACE point *spectrum;
} line_buffers;

/* Points of a line that CONVOLVES, beyond its last whole vector. */
#define RAGGED_POINTS (POINTS % WIDTH)

typedef union {
  lanes vectors[2];
  real reals[2 * WIDTH];
} vector_pair;

/* The WIDTH inputs from position `first`. */
FORCE_INLINE point read_inputs(line_buffers line, global const real *roots, uint first,
                               uint phase) {
  if (phase == WHOLE_TRANSFORM)
    return load_points(line.source + 2 * first);
  if (phase == FROM_SPECTRUM)
    return line.spectrum[first / WIDTH];
  if (first >= POINTS)
    return make_point(0, 0);
  if (first + WIDTH <= POINTS)
    return multiply(load_points(line.source + 2 * first), table_entries(roots, CHIRP + first));
  vector_pair last = {{0, 0}};
  for (uint at = 0; at < 2 * RAGGED_POINTS; at++)
    last.reals[at] = LOAD(1, line.source, 2 * first + at);
  return multiply(deinterleave(make_point(last.vectors[0], last.vectors[1])),
                  table_entries(roots, CHIRP + first));
}

/* The WIDTH outputs from frequency `first`. */
FORCE_INLINE void write_outputs(point value, line_buffers line, global const real *roots,
                                uint first, uint phase) {
  if (phase == WHOLE_TRANSFORM) {
    store_points(value, line.target + 2 * first);
  } else if (phase == TO_SPECTRUM) {
    line.spectrum[first / WIDTH] = conjugate(multiply(value, table_entries(roots, FILTER + first)));
  } else if (first + WIDTH <= POINTS) {
    store_points(multiply(conjugate(value), table_entries(roots, CHIRP + first)),
                 line.target + 2 * first);
  } else if (first < POINTS) {
    const point pair = interleave(multiply(conjugate(value), table_entries(roots, CHIRP + first)));
    const vector_pair last = {{pair.re, pair.im}};
    for (uint at = 0; at < 2 * RAGGED_POINTS; at++)
      STORE(1, last.reals[at], line.target, 2 * first + at);
  }
}

/* Loads a line into the strip, and does stage 0 on the way. */
FORCE_INLINE void load_line(STRIP_SPACE point *strip, line_buffers line, global const real *roots,
                            prefetcher *ahead, uint phase) {
  const uint sets = STRIP_LENGTH / stages[0].block;
  for (uint set = 0; set < sets; set++) {
    const stage_twiddles twiddles = line_twiddles(roots, 0, 0, 0);
    register_block block;
    FULLY_UNROLLED for (uint at = 0; at < stages[0].block; at++) {
      block.at[at] = read_inputs(line, roots, (set + at * sets) * WIDTH, phase);
    }
    prefetch_share(ahead);
    transform_block(&block, &twiddles, 0);
    write_block(&block, strip + SLOT(sample_positions[set]), 0);
  }
}

/* Merges the lanes' transforms at the WIDTH frequencies from k. It stores those frequencies, and
   the ones that are a multiple of STRIP_LENGTH higher. */
FORCE_INLINE void merge_lanes(STRIP_SPACE const point *strip, line_buffers line,
                              global const real *roots, uint k, uint phase) {
  /* After the transposition a vector holds one lane's transform, with a frequency in each lane. */
  lanes rows[2 * WIDTH];
  UNROLLED for (uint lane = 0; lane < WIDTH; lane++) {
    const point each = strip[SLOT(k) + number_in_lane(lane)];
    rows[lane] = each.re;
    rows[WIDTH + lane] = each.im;
  }
  transpose_squares(rows, 2);
  register_block block;
  UNROLLED for (uint lane = 0; lane < WIDTH; lane++) {
    block.at[number_in_lane(lane)] = make_point(rows[lane], rows[WIDTH + lane]);
  }
  const stage_twiddles twiddles = load_twiddles(roots, LAST_STAGE, 0, k, FIRST_BY_LANE);
  transform_block(&block, &twiddles, LAST_STAGE);
  UNROLLED for (uint at = 0; at < WIDTH; at++) {
    write_outputs(block.at[at], line, roots, k + at * STRIP_LENGTH, phase);
  }
}

/* Where vectors do not divide the strip, the last one overlaps the one before it. */
FORCE_INLINE void transform_line(STRIP_SPACE point *strip, line_buffers line,
                                 global const real *roots, prefetcher *ahead, uint phase) {
  load_line(strip, line, roots, ahead, phase);
  transform_strip(strip, roots, 0, ahead);
  for (uint k = 0; k < STRIP_LENGTH; k += WIDTH)
    merge_lanes(strip, line, roots, STRIP_LENGTH % WIDTH ? min(k, (uint)STRIP_LENGTH - WIDTH) : k,
                phase);
}

kernel FIXED_GROUP(1, 1) void fourier_pass(global const storage *restrict x, global storage *y,
                                           global const real *restrict roots, index_t lines,
                                           index_t hop
#if SCRATCH_PITCH
                                           ,
                                           global point *restrict scratch) {
  global point *strip = scratch + get_group_id(0) * SCRATCH_PITCH;
#else
) {
  local point strip[STRIP_PITCH + CONVOLVES * STRIP_LENGTH];
#endif
  align_stack();
  global const storage *input = IN_PLACE ? y : x;
  const index_t first_line = (index_t)get_group_id(0) * STRIPS;
  for (index_t at = first_line; at < min(lines, first_line + STRIPS); at++) {
    const line_buffers line = {input + line_source(at, hop), y + line_target(at),
                               strip + STRIP_PITCH};
    prefetcher ahead = {{input + line_source(at + LINES_AHEAD, hop), 2 * POINTS, 2 * POINTS, 0},
                        {y + line_target(at + LINES_AHEAD - 1), 2 * POINTS, 2 * POINTS, 0},
                        0};
    transform_line(strip, line, roots, &ahead, CONVOLVES ? TO_SPECTRUM : WHOLE_TRANSFORM);
    if (CONVOLVES)
      transform_line(strip, line, roots, &ahead, FROM_SPECTRUM);
  }
}
