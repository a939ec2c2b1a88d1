/* The wavelet transform for CPUs, through local memory. wavelet_formula.cl defines it.

   A group is one work-item, which takes a tile of UNROLL vectors of pairs, a CHUNK at a time. It
   splits the samples into an even and an odd plane, after which every tap is a plain vector load.
   The details start SKEW elements into a cache line of y. They are buffered in a third plane, and
   stored as whole cache lines that lag the coarse values by SKEW pairs.

     even, odd  | HALO | LEAD | CHUNK | HALO |
     details           | LEAD | CHUNK |          those stored start SKEW before the chunk

   wavelet.c sets SKEW, and benchmarks/common/stream.c the others.

   -D name       Meaning                     Values          Knob
   WIDTH         Pairs in a vector           1, 2, 4, 8, 16  `width`
   UNROLL        Vectors in a tile           A power of two  `unroll`
   SKEW          n/2 modulo the elements in a cache line, or in a vector if that is longer
   BYPASS_CACHE  Non-temporal stores         Defined or not  `bypass` */
#include "common/row_ends.cl"
#include "filters/wavelet_formula.cl"

#define TILE (UNROLL * WIDTH)
#define CHUNK (TILE < 256 ? TILE : 256)

#define WHOLE_VECTORS(count) (((count) + WIDTH - 1) / WIDTH * WIDTH)
/* Pairs before a chunk whose details it stores. */
#define LEAD WHOLE_VECTORS(SKEW)
/* Pairs that the filters read on each side. */
#define HALO WHOLE_VECTORS(RADIUS / 2)
#define STAGED (HALO + LEAD + CHUNK + HALO)

typedef REAL(WIDTH) realn;

INLINED void store_aligned(realn value, local real *target) {
  *(local realn *)target = value;
}

INLINED realn load_unaligned(local const real *source) {
  return BY_WIDTH(WIDTH, *source, JOIN(vload, WIDTH)(0, source));
}

/* Splits WIDTH pairs into the planes. Only a chunk that is `at_edge` can reach past the signal. */
INLINED void split_samples(global const storage *x, offset_t pair, index_t n, local real *even,
                           local real *odd, const bool at_edge) {
  const offset_t pairs = n / 2;
  if (!at_edge || (pair >= 0 && pair + WIDTH <= pairs)) {
    const realn low = LOAD_ALIGNED(WIDTH, x + 2 * pair, 0);
    const realn high = LOAD_ALIGNED(WIDTH, x + 2 * pair, WIDTH);
    store_aligned(BY_WIDTH(WIDTH, low, (realn)(low.even, high.even)), even);
    store_aligned(BY_WIDTH(WIDTH, high, (realn)(low.odd, high.odd)), odd);
    return;
  }
  ROLLED for (int lane = 0; lane < WIDTH; lane++) {
    const offset_t near = clamp(pair + lane, (offset_t)-2, pairs + 1);
    even[lane] = mirrored(x, 2 * near, n);
    odd[lane] = mirrored(x, 2 * near + 1, n);
  }
}

INLINED void store_band(realn value, global storage *band, offset_t pair, offset_t pairs,
                        const bool at_edge) {
  if (!at_edge || (pair >= 0 && pair + WIDTH <= pairs))
    STORE_OUTPUT(WIDTH, value, band, pair);
  else
    store_part(value, band, pair, pair, pairs);
}

/* Sample 2j + m for each of WIDTH pairs, from pair j's place in the even plane. */
INLINED realn staged_samples(local const real *even, int m) {
  return load_unaligned(even + (m & 1 ? STAGED : 0) + (m >> 1));
}

/* Transforms `count` pairs from `first`. Each plane's pointer is to pair `first`. */
INLINED void transform_chunk(global const storage *x, global storage *y, offset_t first,
                             offset_t count, index_t n, local real *planes, const bool at_edge) {
  local real *even = planes + HALO + LEAD, *odd = even + STAGED, *details = odd + STAGED;
  const offset_t pairs = n / 2;
  ROLLED for (offset_t at = -(HALO + LEAD); at < count + HALO; at += WIDTH) {
    split_samples(x, first + at, n, even + at, odd + at, at_edge);
  }
  ROLLED for (offset_t at = -LEAD; at < 0; at += WIDTH) {
    store_aligned(DETAIL(staged_samples, even + at, 0), details + at);
  }
  ROLLED for (offset_t at = 0; at < count; at += WIDTH) {
    READ_AHEAD(x + 2 * (first + at));
    READ_AHEAD(x + 2 * (first + at) + WIDTH);
    const realn coarse = COARSE(staged_samples, even + at);
    const realn detail = DETAIL(staged_samples, even + at, 0);
    store_band(coarse, y, first + at, pairs, at_edge);
    store_aligned(detail, details + at);
  }
  ROLLED for (offset_t at = 0; at < count; at += WIDTH) {
    store_band(load_unaligned(details + at - SKEW), y + pairs, first + at - SKEW, pairs, at_edge);
  }
}

kernel FIXED_GROUP(1, 1) void wavelet(global const storage *restrict x, global storage *restrict y,
                                      index_t n) {
  local realn planes[3 * STAGED / WIDTH];
  const offset_t start = get_group_id(0) * TILE, pairs = n / 2;
  const offset_t end = min(start + TILE, pairs + SKEW);
  ROLLED for (offset_t first = start; first < end; first += CHUNK) {
    if (first >= HALO + LEAD && first + CHUNK + HALO <= pairs)
      transform_chunk(x, y, first, CHUNK, n, (local real *)planes, false);
    else
      transform_chunk(x, y, first, WHOLE_VECTORS(min(end - first, (offset_t)CHUNK)), n,
                      (local real *)planes, true);
  }
}
