/* The wavelet transform for a CPU's groups of one, a chunk of pairs at a time. Even and odd samples
   are parted once, into local memory, where every tap is then a plain load. The details start SKEW
   elements into a cache line of y, so they wait there too, and leave as whole lines that lag the
   coarse values. */
#include "common/row_ends.cl"
#include "filters/wavelet_formula.cl"

#define TILE (UNROLL * WIDTH)
#define CHUNK (TILE < 256 ? TILE : 256)

/* Pairs before a chunk whose details it stores, and pairs that the filters reach to each side. */
#define WHOLE_VECTORS(count) (((count) + WIDTH - 1) / WIDTH * WIDTH)
#define LEAD WHOLE_VECTORS(SKEW)
#define REACH WHOLE_VECTORS(2)
#define STAGED (REACH + LEAD + CHUNK + REACH)

#define EACH_VECTOR(at, from, to) ROLLED for (offset_t at = (from); at < (to); at += WIDTH)
#define VECTOR(p) (*(local REAL(WIDTH) *)(p))
#define SHIFTED(p) BY_WIDTH(WIDTH, *(p), JOIN(vload, WIDTH)(0, p))

INLINED void part_samples(global const storage *x, offset_t pair, index_t n, local real *even,
                          local real *odd, const bool checks) {
  const offset_t pairs = n / 2;
  if (!checks || (pair >= 0 && pair + WIDTH <= pairs)) {
    const REAL(WIDTH) low = LOAD_ALIGNED(WIDTH, x + 2 * pair, 0);
    const REAL(WIDTH) high = LOAD_ALIGNED(WIDTH, x + 2 * pair, WIDTH);
    VECTOR(even) = BY_WIDTH(WIDTH, low, (REAL(WIDTH))(low.even, high.even));
    VECTOR(odd) = BY_WIDTH(WIDTH, high, (REAL(WIDTH))(low.odd, high.odd));
    return;
  }
  ROLLED for (int lane = 0; lane < WIDTH; lane++) {
    const offset_t near = clamp(pair + lane, (offset_t)-2, pairs + 1);
    even[lane] = mirrored(x, 2 * near, n);
    odd[lane] = mirrored(x, 2 * near + 1, n);
  }
}

INLINED void store_band(REAL(WIDTH) value, global storage *band, offset_t pair, offset_t pairs,
                        const bool checks) {
  if (!checks || (pair >= 0 && pair + WIDTH <= pairs))
    STORE_OUTPUT(WIDTH, value, band, pair);
  else
    store_part(value, band, pair, pair, pairs);
}

#define SAMPLES(m) SHIFTED(((m)&1 ? odd : even) + at + ((m) >> 1))
#define PLANE(which) (planes + (which)*STAGED + REACH + LEAD)

INLINED void transform_chunk(global const storage *x, global storage *y, offset_t first,
                             offset_t count, index_t n, local real *planes, const bool checks) {
  local real *even = PLANE(0), *odd = PLANE(1), *details = PLANE(2);
  const offset_t pairs = n / 2;
  EACH_VECTOR(at, -(REACH + LEAD), count + REACH) {
    part_samples(x, first + at, n, even + at, odd + at, checks);
  }
  EACH_VECTOR(at, -LEAD, 0) {
    VECTOR(details + at) = DETAIL(SAMPLES, 0);
  }
  EACH_VECTOR(at, 0, count) {
    READ_AHEAD(x + 2 * (first + at));
    READ_AHEAD(x + 2 * (first + at) + WIDTH);
    const REAL(WIDTH) coarse = COARSE(SAMPLES), detail = DETAIL(SAMPLES, 0);
    store_band(coarse, y, first + at, pairs, checks);
    VECTOR(details + at) = detail;
  }
  EACH_VECTOR(at, 0, count) {
    store_band(SHIFTED(details + at - SKEW), y + pairs, first + at - SKEW, pairs, checks);
  }
}

kernel FIXED_GROUP(1, 1) void wavelet(global const storage *restrict x, global storage *restrict y,
                                      index_t n) {
  local REAL(WIDTH) planes[3 * STAGED / WIDTH];
  const offset_t start = get_group_id(0) * TILE, pairs = n / 2;
  const offset_t end = min(start + TILE, pairs + SKEW);
  ROLLED for (offset_t first = start; first < end; first += CHUNK) {
    if (first >= REACH + LEAD && first + CHUNK + REACH <= pairs)
      transform_chunk(x, y, first, CHUNK, n, (local real *)planes, false);
    else
      transform_chunk(x, y, first, WHOLE_VECTORS(min(end - first, (offset_t)CHUNK)), n,
                      (local real *)planes, true);
  }
}
