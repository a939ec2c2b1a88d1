/* The wavelet transform in registers, WIDTH pairs at a time. The details start SKEW elements into a
   vector of y, so a work-item's details lag its coarse values by as many pairs, and both stores are
   aligned. */
#include "common/lanes.cl"
#include "filters/wavelet_formula.cl"

/* How far the samples reach around a vector of pairs, in whole vectors. */
#define BEFORE ((2 * SKEW + 4 + WIDTH - 1) / WIDTH * WIDTH)
#define AFTER ((4 + WIDTH - 1) / WIDTH * WIDTH)

INLINED void transform_inner(global const storage *x, global storage *y, index_t j, index_t n) {
  x += 2 * j;
  real line[BEFORE + 2 * WIDTH + AFTER];
  UNROLLED for (int at = -BEFORE; at < 2 * WIDTH + AFTER; at += WIDTH) {
    const REAL(WIDTH) value = LOAD_ALIGNED(WIDTH, x, at);
    SPREAD(WIDTH, value, line, BEFORE + at);
  }
#define SAMPLES(m) GATHER(WIDTH, line, BEFORE + (m), 2)
  const REAL(WIDTH) coarse = COARSE(SAMPLES);
  const REAL(WIDTH) detail = DETAIL(SAMPLES, -2 * SKEW);
  STORE_OUTPUT(WIDTH, coarse, y, j);
  STORE_OUTPUT(WIDTH, detail, y, n / 2 + j - SKEW);
}

INLINED void transform_edge(global const storage *x, global storage *y, index_t first, index_t n) {
  ROLLED for (index_t j = first; j < first + WIDTH; j++) {
    if (j < n / 2)
      STORE(1, coarse_at(x, j, n), y, j);
    if (j - SKEW < n / 2)
      STORE(1, detail_at(x, j - SKEW, n), y, n / 2 + j - SKEW);
  }
}

kernel void wavelet(global const storage *restrict x, global storage *restrict y, index_t n) {
  const index_t start = (index_t)get_group_id(0) * (GROUP * UNROLL * WIDTH);
  const index_t end = min(start + GROUP * UNROLL * WIDTH, n / 2 + SKEW);
  ROLLED for (index_t j = start + get_local_id(0) * WIDTH; j < end; j += GROUP * WIDTH) {
    if (2 * j >= BEFORE && 2 * (j + WIDTH) + AFTER <= n)
      transform_inner(x, y, j, n);
    else
      transform_edge(x, y, j, n);
    if (UNROLL == 1)
      break;
  }
}
