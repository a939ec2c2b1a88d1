/* The wavelet transform in registers, for GPUs. wavelet_formula.cl defines it.

   A work-item takes UNROLL vectors of WIDTH pairs, with neighbouring work-items on neighbouring
   vectors. The details start SKEW elements into a vector of y. To keep both of its stores aligned,
   a work-item's details lag its coarse values by SKEW pairs. With a WIDTH of 4 and a SKEW of 1:

     work-item      0           1           2
     coarse values  0 1 2 3     4 5 6 7     8 9 10 11
     details        - 0 1 2     3 4 5 6     7 8 9 10

   wavelet.c sets SKEW, and benchmarks/common/stream.c the others.

   -D name       Meaning                     Values          Knob
   GROUP         Work-items in a group       1 up            `group`
   WIDTH         Pairs in a vector           1, 2, 4, 8, 16  `width`
   UNROLL        Vectors for each work-item  1 up            `unroll`
   SKEW          n/2 modulo WIDTH
   BYPASS_CACHE  Non-temporal stores         Defined or not  `bypass` */
#include "common/lanes.cl"
#include "filters/wavelet_formula.cl"

/* The halo: samples needed before and after a vector of pairs, rounded up to whole vectors. */
#define BEFORE ((2 * SKEW + RADIUS + WIDTH - 1) / WIDTH * WIDTH)
#define AFTER ((RADIUS + WIDTH - 1) / WIDTH * WIDTH)

/* Sample 2j + m for each of WIDTH pairs, from a private array that starts with the halo. */
#define LINE_SAMPLES(line, m) GATHER(WIDTH, line, BEFORE + (m), 2)

/* Pairs from j, whose halo lies within x. */
INLINED void transform_inner(global const storage *x, global storage *y, index_t j, index_t n) {
  x += 2 * j;
  real line[BEFORE + 2 * WIDTH + AFTER];
  UNROLLED for (int at = -BEFORE; at < 2 * WIDTH + AFTER; at += WIDTH) {
    const REAL(WIDTH) value = LOAD_ALIGNED(WIDTH, x, at);
    SPREAD(WIDTH, value, line, BEFORE + at);
  }
  const REAL(WIDTH) coarse = COARSE(LINE_SAMPLES, line);
  const REAL(WIDTH) detail = DETAIL(LINE_SAMPLES, line, -2 * SKEW);
  STORE_OUTPUT(WIDTH, coarse, y, j);
  STORE_OUTPUT(WIDTH, detail, y, n / 2 + j - SKEW);
}

/* Pairs near either end, one at a time. */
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
