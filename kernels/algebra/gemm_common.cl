/* What the tuned and tensor kernels share: their parameters, their share of K, and how sums become
   c.

   The launch's second axis splits K into spans. With PARTIALS, a kernel's `c` is a stack of
   matrices of bare sums, one for each span, and gemm_finish makes the result of them. */
#ifndef GEMM_COMMON_CL
#define GEMM_COMMON_CL

#include "common/lanes.cl"

#define GEMM_PARAMETERS                                                                            \
  global const storage *restrict a, global const storage *restrict b,                              \
      global const storage *restrict c0, global result *restrict c, index_t m, index_t n,          \
      index_t k, index_t pitch_a, index_t pitch_b, index_t height, index_t width, index_t span,    \
      real alpha, real beta

/* Both operands are treated alike, as lines of length K: a's rows and b's columns. */
#define ALONG_K_a (!TRANS_A)
#define ALONG_K_b TRANS_B
#define LINES_a m
#define LINES_b n
#define OFFSET(x, line, depth)                                                                     \
  (ALONG_K_##x ? (line)*pitch_##x + (depth) : (depth)*pitch_##x + (line))

/* Lines past the edge repeat the last ones, as their sums are never stored. `width` elements are
   loaded at once. */
#define CLAMPED(x, line, width) min((index_t)(line), LINES_##x - (ALONG_K_##x ? 1 : (width)))

#define SPAN_START ((index_t)get_group_id(1) * span)
#define SPAN_END min(SPAN_START + span, k)

#define REPEAT(name, count, step) UNROLLED for (uint name = 0; name < (count); name += (step))

/* `form` is _ALIGNED, or empty. */
#define FINISH(form, width, sums, at)                                                              \
  STORE##form(width, HAS_C0 ? alpha *(sums) + beta *LOAD##form(width, c0, at) : alpha *(sums), c,  \
              at)

#if PARTIALS
#define result real
#define PARTIAL(at) (c + (index_t)get_group_id(1) * m * n + (at))
#define PUT_ALIGNED(width, sums, at) (*(global REAL(width) *)PARTIAL(at) = (sums))

kernel void gemm_finish(global const real *restrict partials, global const storage *restrict c0,
                        global storage *restrict c, index_t count, index_t spans, real alpha,
                        real beta) {
  const index_t at = (index_t)get_global_id(0) * FINISH_WIDTH;
  if (at >= count)
    return;
  REAL(FINISH_WIDTH) sums = 0;
  _Pragma("unroll 8") for (index_t each = 0; each < spans; each++) {
    sums += *(global const REAL(FINISH_WIDTH) *)(partials + each * count + at);
  }
  FINISH(_ALIGNED, FINISH_WIDTH, sums, at);
}
#else
#define result storage
#define PUT_ALIGNED(width, sums, at) FINISH(_ALIGNED, width, sums, at)
#endif

#ifdef TILE_a
typedef struct {
  index_t a, b;
} corner;

/* The first row and column of the group's tile. Groups go down bands of a few tiles, so that those
   that run together share both operands in the cache. */
corner tile_corner(index_t m, index_t n) {
  const uint down = (m + TILE_a - 1) / TILE_a, across = (n + TILE_b - 1) / TILE_b, band = 8;
  const uint group = get_group_id(0), top = group / (band * across) * band;
  const uint height = min(band, down - top), rest = group - top * across;
  const corner first = {(index_t)(top + rest % height) * TILE_a, (index_t)(rest / height) * TILE_b};
  return first;
}
#endif

#endif
