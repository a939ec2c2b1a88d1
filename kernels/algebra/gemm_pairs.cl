/* gemm in half arithmetic, through local memory. gemm_common.cl has the arguments, and defines
   line, depth, slice and span.

   A GPU that doubles its rate in halves works on two at once. Here a *pair* is two neighbouring
   terms of one line, so no factor has to be duplicated, which would halve NVIDIA's rate again. Each
   sum is a pair too, of its even and its odd terms, and both move into one float every HALF_CHAIN
   pairs.

                    TILE_N
            +-------------------+     A group computes a tile of c. Its work-items take turns
            |##.......##........|     at runs of 4 rows and of 4 columns, so that neighbours
     TILE_M |...................|     read neighbouring vectors of local memory. Drawn: one
            |##.......##........|     work-item's block of 8 x 8, with a ## for 4 x 4 sums.
            |...................|
            +-------------------+

   A slice in local memory has a row for each pair of depths. It arrives in *patches* of 8 terms: of
   one line if the operand is stored along K, and else two terms each of four lines. While one slice
   is multiplied, the next is on its way into registers.

   src/benchmarks/algebra/gemm_pairs.c sets these:

   -D name           Knob            Meaning, and legal values
   TILE_M, TILE_N    tile_m, tile_n  A group's tile: the block's sides times powers of two
   BLOCK_M, BLOCK_N  rows, columns   A work-item's block: multiples of 4, and at most 96 sums
   TILE_K            tile_k          Terms in a slice: 8, 16, 32 or 64
   WIDTH_A, WIDTH_B  width           Elements in a load: up to 8 along K, and else up to 4. Divides
                                     the operand's pitch
   WIDTH_C           width           Elements in a store: up to 4. Divides n
   SHORT_K                           1 if k < TILE_K: there is no whole slice to prefetch
   HALF_CHAIN                        See common/math_type.cl */
#include "algebra/gemm_fetch.cl"

#define ITEMS_M (TILE_M / BLOCK_M)
#define ITEMS_N (TILE_N / BLOCK_N)
#define GROUP (ITEMS_M * ITEMS_N)

enum {
  PAIRS = TILE_K / 2,
  PATCH = 8,
  FETCHES_A = (TILE_M * TILE_K / PATCH + GROUP - 1) / GROUP, /* patches for each work-item */
  FETCHES_B = (TILE_N * TILE_K / PATCH + GROUP - 1) / GROUP,
  /* Vectors of 4 pairs in a row of a slice. One more spreads a line's pairs over the banks. */
  PITCH_A = TILE_M / 4 + 1,
  PITCH_B = TILE_N / 4 + 1
};

typedef struct {
  uint4 a[PAIRS * PITCH_A], b[PAIRS * PITCH_B];
} slices;

/* The arrays are wrapped in structs because Vivante's compiler refuses a private array as an
   argument. */
typedef struct {
  fetched_a a[FETCHES_A][PATCH / WIDTH_A];
  fetched_b b[FETCHES_B][PATCH / WIDTH_B];
} prefetched;

typedef struct {
  MATH(2) sums[BLOCK_M][BLOCK_N];
  float totals[BLOCK_M][BLOCK_N];
} register_block;

/* A term's place in a slice. */
typedef struct {
  uint line, depth;
  bool exists; /* false in a patch past the slice's last */
} place;

/* The nth term, in the order of memory, of the patch that the work-item takes in this fetch. */
static INLINED place place_in_patch(bool along_k, uint lines, uint fetch, uint nth) {
  const uint patch = fetch * GROUP + (uint)get_local_id(0) % GROUP;
  const uint across = along_k ? TILE_K / PATCH : lines / 4;
  const uint row = patch / across, column = patch % across;
  const place found = {along_k ? row : column * 4 + nth % 4,
                       along_k ? column * PATCH + nth : row * 2 + nth / 4,
                       patch < lines * TILE_K / PATCH};
  return found;
}

/* Global memory to registers. Terms from the `depth`th on become zeros. */
static INLINED void fetch_slices(prefetched *next, matrix a, matrix b, extras more, corner tile,
                                 index_t from, uint depth) {
  UNROLLED for (uint each = 0; each < FETCHES_A * PATCH; each += WIDTH_A) {
    const place at = place_in_patch(ALONG_K_A, TILE_M, each / PATCH, each % PATCH);
    next->a[each / PATCH][each % PATCH / WIDTH_A] =
        fetch_from_a(a, more, tile.row + at.line, from, at.depth, at.exists && at.depth < depth);
  }
  UNROLLED for (uint each = 0; each < FETCHES_B * PATCH; each += WIDTH_B) {
    const place at = place_in_patch(ALONG_K_B, TILE_N, each / PATCH, each % PATCH);
    next->b[each / PATCH][each % PATCH / WIDTH_B] =
        fetch_from_b(b, more, tile.column + at.line, from, at.depth, at.exists && at.depth < depth);
  }
}

/* `words` holds the patch in the order of memory. Across K, that is one term of the four lines and
   then the next, which have to be interleaved. */
static INLINED void store_patch(local uint4 *slice, bool along_k, uint lines, uint fetch,
                                uint4 words) {
  const place at = place_in_patch(along_k, lines, fetch, 0);
  const uint pitch = lines + 4;
  local uint *to = (local uint *)slice + at.depth / 2 * pitch + at.line;
  if (at.exists && along_k) {
    to[0] = words.x;
    to[pitch] = words.y;
    to[2 * pitch] = words.z;
    to[3 * pitch] = words.w;
  } else if (at.exists) {
    *(local uint4 *)to = as_uint4(as_ushort8(words).s04152637);
  }
}

/* Registers to local memory. */
static INLINED void store_slices(local slices *to, const prefetched *next) {
  union {
    PACKED(WIDTH_A) of_a[PATCH / WIDTH_A];
    PACKED(WIDTH_B) of_b[PATCH / WIDTH_B];
    uint4 words;
  } patch;
  UNROLLED for (uint fetch = 0; fetch < FETCHES_A; fetch++) {
    UNROLLED for (uint part = 0; part < PATCH / WIDTH_A; part++) {
      patch.of_a[part] = PACK_MATH(WIDTH_A, unpack_a(next->a[fetch][part]));
    }
    store_patch(to->a, ALONG_K_A, TILE_M, fetch, patch.words);
  }
  UNROLLED for (uint fetch = 0; fetch < FETCHES_B; fetch++) {
    UNROLLED for (uint part = 0; part < PATCH / WIDTH_B; part++) {
      patch.of_b[part] = PACK_MATH(WIDTH_B, unpack_b(next->b[fetch][part]));
    }
    store_patch(to->b, ALONG_K_B, TILE_N, fetch, patch.words);
  }
}

/* `down` and `across` are the work-item's place in its group. In serpentine order, each
   multiply-add shares an operand with the one before. */
static INLINED void multiply_slices(register_block *block, local const slices *held, uint down,
                                    uint across) {
  UNROLLED for (uint pair = 0; pair < PAIRS; pair++) {
    uint rows[BLOCK_M], columns[BLOCK_N];
    UNROLLED for (uint run = 0; run < BLOCK_M / 4; run++) {
      const uint4 four = held->a[pair * PITCH_A + run * ITEMS_M + down];
      SPREAD(4, four, rows, 4 * run);
    }
    UNROLLED for (uint run = 0; run < BLOCK_N / 4; run++) {
      const uint4 four = held->b[pair * PITCH_B + run * ITEMS_N + across];
      SPREAD(4, four, columns, 4 * run);
    }
    UNROLLED for (uint column = 0; column < BLOCK_N; column++) {
      UNROLLED for (uint turn = 0; turn < BLOCK_M; turn++) {
        const uint row = column % 2 ? BLOCK_M - 1 - turn : turn;
        block->sums[row][column] += UNPACK_MATH(2, rows[row]) * UNPACK_MATH(2, columns[column]);
      }
    }
  }
}

/* Moves the sums into the totals. */
static INLINED void flush(register_block *block) {
  UNROLLED for (uint row = 0; row < BLOCK_M; row++) {
    UNROLLED for (uint column = 0; column < BLOCK_N; column++) {
      const float2 both = TO_REAL(2, block->sums[row][column]);
      block->totals[row][column] += both.x + both.y;
      block->sums[row][column] = 0;
    }
  }
}

static INLINED void store_block(const register_block *block, output out, extras more, corner tile,
                                uint down, uint across) {
  UNROLLED for (uint nth = 0; nth < BLOCK_M; nth++) {
    const index_t row = tile.row + (nth / 4 * ITEMS_M + down) * 4 + nth % 4;
    UNROLLED for (uint each = 0; each < BLOCK_N; each += WIDTH_C) {
      const index_t column = tile.column + (each / 4 * ITEMS_N + across) * 4 + each % 4;
      if (row < out.m && column < out.n)
        store_sums(out, finished(GATHER(WIDTH_C, block->totals[nth], each, 1), more, column),
                   row * out.n + column);
    }
  }
}

/* With `restrict` on a and b, NVIDIA's assembler moves their loads past the barrier, and too near
   to their use. */
kernel FIXED_GROUP(GROUP,
                   1) void gemm_pairs(global const storage *data_a, global const storage *data_b,
                                      global const storage *restrict c0, global result *restrict c,
                                      index_t m, index_t n, index_t k, index_t pitch_a,
                                      index_t pitch_b, index_t height, index_t width, index_t span,
                                      real alpha, real beta AND_EXTRA_PARAMETERS) {
  local slices held[2];
  const matrix a = {data_a, m, pitch_a, ALONG_K_A}, b = {data_b, n, pitch_b, ALONG_K_B};
  const corner tile = tile_corner(m, n);
  const k_range terms = group_terms(k, span);
  const extras more = {EXTRA_VALUES};
  /* Two neighbours own the same columns, since local memory serves both with one read. */
  const uint item = get_local_id(0), sharers = ITEMS_M > 1 ? 2 : 1;
  const uint down = item / (sharers * ITEMS_N) * sharers + item % sharers;
  const uint across = item / sharers % ITEMS_N;
  register_block block = {{{0}}};
  prefetched next;

  /* The tail of K comes first, so that the loop checks no bounds. Each pass multiplies the slice in
     `next`, and fetches the one at `from`; the last fetches the first of all, and never uses it. A
     slice overwrites the one before last, which all had finished with at the last barrier. */
  fetch_slices(&next, a, b, more, tile, terms.tail, terms.end - terms.tail);
  uint buffer = 0;
  for (index_t start = terms.start; start <= terms.tail; start += 2 * HALF_CHAIN) {
    const index_t end = min(start + 2 * HALF_CHAIN, terms.tail + TILE_K);
    ROLLED for (index_t from = start; from < end; from += TILE_K, buffer ^= 1) {
      store_slices(&held[buffer], &next);
      fetch_slices(&next, a, b, more, tile, from < terms.tail ? from : 0, SHORT_K ? 0 : TILE_K);
      barrier(CLK_LOCAL_MEM_FENCE);
      multiply_slices(&block, &held[buffer], down, across);
    }
    flush(&block);
  }
  const output out = {c0, c, m, n, alpha, beta};
  store_block(&block, out, more, tile, down, across);
}
