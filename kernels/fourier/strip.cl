/* What the passes for CPUs share. A strip is WIDTH transforms of LENGTH points in local memory,
   with one in each lane. */
#ifndef FOURIER_STRIP_CL
#define FOURIER_STRIP_CL

#include "fourier/pass.cl"

/* A hop may leave x unaligned, and PoCL splits a vload whose lanes are shuffled next. */
typedef PACKED(WIDTH) unaligned __attribute__((aligned(sizeof(PACKED(1)))));
#define LOAD_LANES(p, i) UNPACK(WIDTH, *(global const unaligned *)((p) + (i)))

/* An interleaved run of WIDTH points. */
FOLDED point load_run(global const storage *run) {
  return unzip(make_point(LOAD_LANES(run, 0), LOAD_LANES(run, WIDTH)));
}

#define TRANSPOSE(rows, squares)                                                                   \
  UNROLLED for (uint size = WIDTH / 2; size > 0; size /= 2) {                                      \
    UNROLLED for (uint at = 0; at < squares * WIDTH; at++) if (!(at & size)) {                     \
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

/* The strip holds time in bit-reversed order, so each stage works in place. A kernel defines the
   stages that it leaves to TRANSFORM_STRIP, from FIRST_STAGE to before END_STAGE, and FETCH_AHEAD,
   which runs with each round of butterflies. */
#define STAGE(stage, points, length)                                                               \
  for (uint k = 0; k < SPACING(stage); k++) {                                                      \
    FETCH_ROOTS(stage, line, k);                                                                   \
    for (uint first = k; first < (length); first += SPAN(stage) << LEVELS(stage)) {                \
      local point *start = (points) + SLOT(first);                                                 \
      point held[POINTS];                                                                          \
      UNROLLED for (uint at = 0; at < POINTS; at++) held[at] = start[SLOT(frequency(stage, at))];  \
      FETCH_AHEAD                                                                                  \
      BUTTERFLIES(stage, held)                                                                     \
      UNROLLED for (uint at = 0; at < POINTS; at++) start[SLOT(frequency(stage, at))] = held[at];  \
    }                                                                                              \
  }
#define IS_EARLY(stage) (SPAN(stage) << LEVELS(stage) <= BLOCK)
#define IS_LEFT(stage) ((stage) >= FIRST_STAGE && (stage) < END_STAGE)
#define EARLY_STAGE(stage)                                                                         \
  if (IS_LEFT(stage) && IS_EARLY(stage))                                                           \
  STAGE(stage, strip + SLOT(block), BLOCK)
#define LATE_STAGE(stage)                                                                          \
  if (IS_LEFT(stage) && !IS_EARLY(stage))                                                          \
  STAGE(stage, strip, LENGTH)

#define TRANSFORM_STRIP                                                                            \
  for (uint block = 0; block < LENGTH; block += BLOCK) {                                           \
    EACH_STAGE(EARLY_STAGE)                                                                        \
  }                                                                                                \
  EACH_STAGE(LATE_STAGE)

#endif
