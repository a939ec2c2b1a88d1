/* What the CPU's kernels share. A strip is WIDTH transforms of STRIP_LENGTH points in local memory,
   one in each lane. It starts with its samples in digit-reversed order, with a digit for each
   stage, so every stage works in place.

   It takes the -D names of pass.cl. tuned_cpu.c adds one in the source's first lines:

   SAMPLE_POSITIONS        The array below

   A kernel defines these before it includes this file:

   STRIP_LENGTH            Points in each lane
   FIRST_STAGE, END_STAGE  transform_strip runs from the first of these stages to before the second
   PREFETCHES              Whether it calls prefetch_share for each register block */
#ifndef FOURIER_STRIP_CL
#define FOURIER_STRIP_CL

#include "fourier/pass.cl"

/* The position in the strip of each of a lane's samples, as far as the kernel asks. */
constant ushort sample_positions[] = {SAMPLE_POSITIONS};

/* Where a position lies in the strip. If the length is a power of two, so are the stages' steps,
   and padding keeps their points, and the strips, in different sets of the cache. The slot of a
   block's position plus a register's is the sum of their slots. It is a macro because it sizes
   arrays. */
#define IS_PADDED (STRIP_LENGTH > 32 && (STRIP_LENGTH & (STRIP_LENGTH - 1)) == 0)
#define SLOT(position) ((position) + IS_PADDED * ((position) / 32 + (position) / 1024))
#define STRIP_PITCH ((SLOT(STRIP_LENGTH) + 2) | !IS_PADDED)
#define STRIP_REALS (2 * STRIP_LENGTH * WIDTH)

/* The early stages run on one part of at most 16 KiB after another, which stays in the L1 cache. */
#define L1_POINTS (16384 / (uint)sizeof(point))

FORCE_INLINE uint cached_points(void) {
  uint points = STRIP_LENGTH;
  UNROLLED for (uint stage = STAGES; stage > 0; stage--) {
    points = points > L1_POINTS ? stages[stage - 1].span : points;
  }
  return points;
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

FORCE_INLINE void prefetch_share(prefetcher *ahead) {
  const uint blocks = END_STAGE * STRIP_LENGTH / stages[0].block;
  FULLY_UNROLLED for (uint each = 0; each * blocks * CACHE_LINE_REALS < 2 * POINTS; each++) {
    READ_NEXT_TILE(ahead->source + ahead->offset % (2 * POINTS));
#ifndef BYPASS_CACHE
    READ_NEXT_TILE(ahead->target + ahead->offset % (2 * POINTS));
#endif
    ahead->offset += CACHE_LINE_REALS;
  }
}

/* Register `at` moves from or to position_of(stage, at), counted from `start`. */
FORCE_INLINE void read_block(register_block *block, local const point *start, uint stage) {
  FULLY_UNROLLED for (uint at = 0; at < stages[stage].block; at++) {
    block->at[at] = start[SLOT(position_of(stage, at))];
  }
}

FORCE_INLINE void write_block(const register_block *block, local point *start, uint stage) {
  FULLY_UNROLLED for (uint at = 0; at < stages[stage].block; at++) {
    start[SLOT(position_of(stage, at))] = block->at[at];
  }
}

/* Runs a stage on one cached part if `is_cached`, and else on the whole strip. It does nothing if
   the stage belongs to the other kind, or to the kernel's loads or stores. */
FORCE_INLINE void run_stage(local point *points, global const real *roots, index_t line,
                            prefetcher *ahead, bool is_cached, uint stage) {
  const uint merged = stages[stage].span * stages[stage].radix;
  if (stage < FIRST_STAGE || is_cached != (merged <= cached_points()))
    return;
  for (uint k = 0; k < stages[stage].step; k++) {
    const stage_twiddles twiddles = line_twiddles(roots, stage, line, k);
    for (uint first = k; first < (is_cached ? cached_points() : STRIP_LENGTH); first += merged) {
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
                             prefetcher *ahead, bool is_cached) {
  /* clang-format off */
  run_stage(points, roots, line, ahead, is_cached, 0);
  if (END_STAGE > 1) run_stage(points, roots, line, ahead, is_cached, 1);
  if (END_STAGE > 2) run_stage(points, roots, line, ahead, is_cached, 2);
  if (END_STAGE > 3) run_stage(points, roots, line, ahead, is_cached, 3);
  if (END_STAGE > 4) run_stage(points, roots, line, ahead, is_cached, 4);
  if (END_STAGE > 5) run_stage(points, roots, line, ahead, is_cached, 5);
  if (END_STAGE > 6) run_stage(points, roots, line, ahead, is_cached, 6);
  if (END_STAGE > 7) run_stage(points, roots, line, ahead, is_cached, 7);
  /* clang-format on */
}

/* `line` is the strip's first line. `ahead` may be null unless the kernel PREFETCHES. */
FORCE_INLINE void transform_strip(local point *strip, global const real *roots, index_t line,
                                  prefetcher *ahead) {
  for (uint first = 0; first < STRIP_LENGTH; first += cached_points())
    run_stages(strip + SLOT(first), roots, line, ahead, true);
  run_stages(strip, roots, line, ahead, false);
}

#endif
