/* What the CPU's kernels share. A strip is WIDTH transforms of STRIP_LENGTH points,
   one in each lane. It starts with its samples in digit-reversed order, with a digit for each
   stage, so every stage works in place.

   It takes the -D names of pass.cl. tuned_cpu.c adds one in the source's first lines:

   SAMPLE_POSITIONS        The array below

   A kernel defines these before it includes this file:

   STRIP_SPACE             The strip's address space
   STRIP_LENGTH            Points in each lane
   FIRST_STAGE, END_STAGE  transform_strip runs from the first of these stages to before the second
   PREFETCHING_STAGES      How many stages call prefetch_share for each register block
   PREFETCHED_REALS        What those prefetch in all, of each range */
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

/* The early stages run on one part of the strip after another, which stays in the L1 cache. The
   next ones do the same with larger parts and the L2 cache. */
enum { NO_CACHE, L1_CACHE, L2_CACHE, ANY_CACHE };
enum { L1_BYTES = 16384, L2_BYTES = 262144 };

/* The longest transforms that the stages make, and that fit that cache. */
FORCE_INLINE uint part_points(uint cache) {
  if (cache == NO_CACHE || cache == ANY_CACHE)
    return cache == NO_CACHE ? 0 : STRIP_LENGTH;
  const uint most = (cache == L1_CACHE ? L1_BYTES : L2_BYTES) / sizeof(point);
  uint points = STRIP_LENGTH;
  UNROLLED for (uint stage = STAGES; stage > 0; stage--) {
    points = points > most ? stages[stage - 1].span : points;
  }
  return points;
}

/* PoCL's kernels keep their stack aligned to 16 bytes, unless a variable needs more. Each spilled
   vector would then cross a cache line, and some a page. */
FORCE_INLINE void align_stack(void) {
  volatile lanes aligned = 0;
  (void)aligned;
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

/* Memory to prefetch: `reals` in all, in runs of `run` that start `pitch` apart. */
typedef struct {
  global const storage *start;
  uint reals, run;
  index_t pitch;
} prefetch_range;

/* Prefetches from two ranges, a share with each register block, so that memory is busy during the
   arithmetic. One transform of a strip covers PREFETCHED_REALS of each, from `offset` on. */
typedef struct {
  prefetch_range source, target;
  uint offset;
} prefetcher;

#define CACHE_LINE_REALS (64 / (uint)sizeof(PACKED(1)))

FORCE_INLINE void prefetch_line(prefetch_range range, uint offset) {
  if (range.reals)
    READ_NEXT_TILE(range.start + offset % range.reals / range.run * range.pitch +
                   offset % range.run);
}

FORCE_INLINE void prefetch_share(prefetcher *ahead) {
  const uint blocks = PREFETCHING_STAGES * STRIP_LENGTH / stages[0].block;
  FULLY_UNROLLED for (uint each = 0; each * blocks * CACHE_LINE_REALS < PREFETCHED_REALS; each++) {
    prefetch_line(ahead->source, ahead->offset);
#ifndef BYPASS_CACHE
    prefetch_line(ahead->target, ahead->offset);
#endif
    ahead->offset += CACHE_LINE_REALS;
  }
}

/* Register `at` moves from or to position_of(stage, at), counted from `start`. */
FORCE_INLINE void read_block(register_block *block, STRIP_SPACE const point *start, uint stage) {
  FULLY_UNROLLED for (uint at = 0; at < stages[stage].block; at++) {
    block->at[at] = start[SLOT(position_of(stage, at))];
  }
}

FORCE_INLINE void write_block(const register_block *block, STRIP_SPACE point *start, uint stage) {
  FULLY_UNROLLED for (uint at = 0; at < stages[stage].block; at++) {
    start[SLOT(position_of(stage, at))] = block->at[at];
  }
}

/* Runs a stage on one part of the strip. It does nothing if the stage belongs to another cache, or
   to the kernel's loads or stores. */
FORCE_INLINE void run_stage(STRIP_SPACE point *part, global const real *roots, index_t line,
                            prefetcher *ahead, uint cache, uint stage) {
  const uint merged = stages[stage].span * stages[stage].radix;
  if (stage < FIRST_STAGE || merged <= part_points(cache - 1) || merged > part_points(cache))
    return;
  for (uint k = 0; k < stages[stage].step; k++) {
    const stage_twiddles twiddles = line_twiddles(roots, stage, line, k);
    for (uint first = 0; first < part_points(cache); first += merged) {
      STRIP_SPACE point *start = part + SLOT(k) + SLOT(first);
      register_block block;
      read_block(&block, start, stage);
      prefetch_share(ahead);
      transform_block(&block, &twiddles, stage);
      write_block(&block, start, stage);
    }
  }
}

FORCE_INLINE void run_stages(STRIP_SPACE point *part, global const real *roots, index_t line,
                             prefetcher *ahead, uint cache) {
  /* clang-format off */
  run_stage(part, roots, line, ahead, cache, 0);
  if (END_STAGE > 1) run_stage(part, roots, line, ahead, cache, 1);
  if (END_STAGE > 2) run_stage(part, roots, line, ahead, cache, 2);
  if (END_STAGE > 3) run_stage(part, roots, line, ahead, cache, 3);
  if (END_STAGE > 4) run_stage(part, roots, line, ahead, cache, 4);
  if (END_STAGE > 5) run_stage(part, roots, line, ahead, cache, 5);
  if (END_STAGE > 6) run_stage(part, roots, line, ahead, cache, 6);
  if (END_STAGE > 7) run_stage(part, roots, line, ahead, cache, 7);
  if (END_STAGE > 8) run_stage(part, roots, line, ahead, cache, 8);
  /* clang-format on */
}

/* `line` is the strip's first line. */
FORCE_INLINE void transform_strip(STRIP_SPACE point *strip, global const real *roots, index_t line,
                                  prefetcher *ahead) {
  for (uint large = 0; large < STRIP_LENGTH; large += part_points(L2_CACHE)) {
    for (uint small = 0; small < part_points(L2_CACHE); small += part_points(L1_CACHE))
      run_stages(strip + SLOT(large + small), roots, line, ahead, L1_CACHE);
    run_stages(strip + SLOT(large), roots, line, ahead, L2_CACHE);
  }
  run_stages(strip, roots, line, ahead, ANY_CACHE);
}

#endif
