/* What the CPU's kernels share. A strip is WIDTH transforms of LENGTH points in local memory, one
   in each lane. It starts with its samples in bit-reversed order, so every stage works in place.

   It takes the -D names of pass.cl. A kernel defines these before it includes this file:

   FIRST_STAGE, END_STAGE  transform_strip runs from the first of these stages to before the second
   PREFETCHES              Whether it calls prefetch_share for each register block */
#ifndef FOURIER_STRIP_CL
#define FOURIER_STRIP_CL

#include "fourier/pass.cl"

/* Where a position lies in the strip. Stages step by powers of two, so padding keeps their points,
   and the strips, in different sets of the cache. For positions with no bit in common, the slot of
   the sum is the sum of the slots. It is a macro because it sizes arrays. */
#define SLOT(position) ((position) + (position) / 32 + (position) / 1024)
#define STRIP_PITCH (SLOT(LENGTH) + 2)
#define STRIP_REALS (2 * LENGTH * WIDTH)

/* The early stages run on one block of 16 KiB after another, which stays in the L1 cache. */
#define L1_POINTS (16384 / (uint)sizeof(point))
#define CACHE_BLOCK (LENGTH < L1_POINTS ? LENGTH : L1_POINTS)

/* A hop may leave x unaligned. vload would allow that too, but PoCL splits a vload whose lanes are
   shuffled next. */
typedef PACKED(WIDTH) unaligned_lanes __attribute__((aligned(sizeof(PACKED(1)))));

FORCE_INLINE lanes load_lanes(global const storage *source) {
  return UNPACK(WIDTH, *(global const unaligned_lanes *)source);
}

/* Loads WIDTH consecutive complex numbers, one into each lane. */
FORCE_INLINE point load_points(global const storage *source) {
  return deinterleave(make_point(load_lanes(source), load_lanes(source + WIDTH)));
}

/* Transposes each of `squares` matrices of WIDTH x WIDTH reals, which follow one another. */
FORCE_INLINE void transpose_squares(lanes *rows, uint squares) {
  UNROLLED for (uint size = WIDTH / 2; size > 0; size /= 2) {
    UNROLLED for (uint at = 0; at < squares * WIDTH; at++) {
      if (!(at & size)) {
        const point pair = transpose_step(make_point(rows[at], rows[at + size]), size);
        rows[at] = pair.re;
        rows[at + size] = pair.im;
      }
    }
  }
}

/* Prefetches a strip's worth of the source and of the target, a share with each register block, so
   that memory is busy during the arithmetic. */
typedef struct {
  global const storage *source, *target;
  uint offset;
} prefetcher;

#define CACHE_LINE_REALS (64 / (uint)sizeof(PACKED(1)))
#define BLOCKS_PER_STRIP (STAGES * LENGTH / RADIX)

FORCE_INLINE void prefetch_share(prefetcher *ahead) {
  UNROLLED for (uint each = 0; each * BLOCKS_PER_STRIP * CACHE_LINE_REALS < STRIP_REALS; each++) {
    READ_NEXT_TILE(ahead->source + ahead->offset % STRIP_REALS);
#ifndef BYPASS_CACHE
    READ_NEXT_TILE(ahead->target + ahead->offset % STRIP_REALS);
#endif
    ahead->offset += CACHE_LINE_REALS;
  }
}

/* Register `at` moves from or to position frequency(stage, at), counted from `start`. */
FORCE_INLINE void read_block(register_block *block, local const point *start, uint stage) {
  UNROLLED for (uint at = 0; at < RADIX; at++) {
    block->at[at] = start[SLOT(frequency(stage, at))];
  }
}

FORCE_INLINE void write_block(const register_block *block, local point *start, uint stage) {
  UNROLLED for (uint at = 0; at < RADIX; at++) {
    start[SLOT(frequency(stage, at))] = block->at[at];
  }
}

/* Runs a stage on one cache block if `is_blocked`, and else on the whole strip. It does nothing if
   the stage belongs to the other kind, or to the kernel's loads or stores. */
FORCE_INLINE void run_stage(local point *points, global const real *roots, index_t line,
                            prefetcher *ahead, bool is_blocked, uint stage) {
  if (stage < FIRST_STAGE || stage >= END_STAGE)
    return;
  const uint merged = stage_span(stage) << stage_levels(stage);
  if (is_blocked != (merged <= CACHE_BLOCK))
    return;
  for (uint k = 0; k < frequency_step(stage); k++) {
    const stage_twiddles twiddles = load_twiddles(roots, stage, line, k);
    for (uint first = k; first < (is_blocked ? CACHE_BLOCK : LENGTH); first += merged) {
      local point *start = points + SLOT(first);
      register_block block;
      read_block(&block, start, stage);
      if (PREFETCHES)
        prefetch_share(ahead);
      transform_block(&block, &twiddles, stage);
      write_block(&block, start, stage);
    }
  }
}

FORCE_INLINE void run_stages(local point *points, global const real *roots, index_t line,
                             prefetcher *ahead, bool is_blocked) {
  run_stage(points, roots, line, ahead, is_blocked, 0);
  run_stage(points, roots, line, ahead, is_blocked, 1);
  run_stage(points, roots, line, ahead, is_blocked, 2);
  run_stage(points, roots, line, ahead, is_blocked, 3);
  run_stage(points, roots, line, ahead, is_blocked, 4);
  run_stage(points, roots, line, ahead, is_blocked, 5);
}

/* `line` is the strip's first line. `ahead` may be null unless the kernel PREFETCHES. */
FORCE_INLINE void transform_strip(local point *strip, global const real *roots, index_t line,
                                  prefetcher *ahead) {
  for (uint first = 0; first < LENGTH; first += CACHE_BLOCK)
    run_stages(strip + SLOT(first), roots, line, ahead, true);
  run_stages(strip, roots, line, ahead, false);
}

#endif
