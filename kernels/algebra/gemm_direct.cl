/* gemm on a GPU whose local memory is no faster than its cache: no local memory and no barriers.
   gemm_common.cl has the arguments, and defines line, depth, slice and span.

   Each work-item sums a rectangular block of c in registers, straight from the operands:

                  TILE_N
            +----+----+----+----+
     TILE_M | 0  | 1  | 2  | 3  |     a group's tile, with the block of BLOCK_M x BLOCK_N
            | 4  | 5  | 6  | 7  |     that each work-item takes
            +----+----+----+----+

   src/benchmarks/algebra/gemm_tiled.c sets these, when the knob `staged` is 0:

   -D name           Knob            Meaning, and legal values
   TILE_M, TILE_N    tile_m, tile_n  A group's tile: the block's sides times powers of two
   BLOCK_M, BLOCK_N  rows, columns   A work-item's block: 1 to 16 each, and at most 144 sums
   TILE_K            tile_k          Terms loaded at a time: 4, 8 or 16
   WIDTH_A, WIDTH_B  width           Elements in a load: 1, 2 or 4. Divides the operand's pitch, and
                                     its side of the block unless it is stored along K
   WIDTH_C           width           Elements in a store. Divides BLOCK_N and n */
#include "algebra/gemm_common.cl"

#define ITEMS_N (TILE_N / BLOCK_N)
#define GROUP (TILE_M / BLOCK_M * ITEMS_N)

/* The arrays are wrapped in structs because Vivante's compiler refuses a private array as an
   argument. */
typedef struct {
  real a[TILE_K][BLOCK_M], b[TILE_K][BLOCK_N];
} slice_values;

typedef struct {
  real sums[BLOCK_M][BLOCK_N];
} register_block;

static INLINED REAL(WIDTH_A)
    load_a(matrix x, extras more, index_t line, index_t depth, bool is_wanted) {
#if HOOKED_A
  return unpack_a(fetch_a(x.data, more, line, depth, is_wanted));
#else
  return is_wanted ? LOAD_ALIGNED(WIDTH_A, x.data, offset_of(x, line, depth)) : 0;
#endif
}

static INLINED REAL(WIDTH_B)
    load_b(matrix x, extras more, index_t line, index_t depth, bool is_wanted) {
#if HOOKED_B
  return unpack_b(fetch_b(x.data, more, line, depth, is_wanted));
#else
  return is_wanted ? LOAD_ALIGNED(WIDTH_B, x.data, offset_of(x, line, depth)) : 0;
#endif
}

/* Loads `lines` lines of matrix x from `first`, and the slice of each at depth `from`, into
   values[step][line]. Terms from the `depth`th on become zeros. Vectors of `width` run along K or
   across the lines, as x is stored. It is a macro because the vectors' type and the loops' bounds
   differ from use to use. */
#define LOAD_VALUES(values, load, x, more, along_k, first, lines, from, depth, width)              \
  UNROLLED for (uint line = 0; line < (lines); line += (along_k) ? 1 : (width)) {                  \
    UNROLLED for (uint step = 0; step < TILE_K; step += (along_k) ? (width) : 1) {                 \
      const REAL(width) vector =                                                                   \
          load(x, more, clamp_line(x, (first) + line, width), (from) + step, step < (depth));      \
      real lanes[width];                                                                           \
      SPREAD(width, vector, lanes, 0);                                                             \
      UNROLLED for (uint lane = 0; lane < (width); lane++) {                                       \
        (values)[step + ((along_k) ? lane : 0)][line + ((along_k) ? 0 : lane)] = lanes[lane];      \
      }                                                                                            \
    }                                                                                              \
  }

/* Adds the first `depth` terms of the slice at `from` to the block whose corner is `first`. */
static INLINED void multiply_slice(register_block *block, matrix a, matrix b, extras more,
                                   corner first, index_t from, uint depth) {
  slice_values values;
  LOAD_VALUES(values.a, load_a, a, more, ALONG_K_A, first.row, BLOCK_M, from, depth, WIDTH_A)
  LOAD_VALUES(values.b, load_b, b, more, ALONG_K_B, first.column, BLOCK_N, from, depth, WIDTH_B)
  UNROLLED for (uint step = 0; step < TILE_K; step++) {
    UNROLLED for (uint row = 0; row < BLOCK_M; row++) {
      UNROLLED for (uint column = 0; column < BLOCK_N; column++) {
        block->sums[row][column] += values.a[step][row] * values.b[step][column];
      }
    }
  }
}

kernel FIXED_GROUP(GROUP, 1) void gemm_direct(global const storage *restrict data_a,
                                              global const storage *restrict data_b,
                                              global const storage *restrict c0,
                                              global result *restrict c, index_t m, index_t n,
                                              index_t k, index_t pitch_a, index_t pitch_b,
                                              index_t height, index_t width, index_t span,
                                              real alpha, real beta AND_EXTRA_PARAMETERS) {
  const matrix a = {data_a, m, pitch_a, ALONG_K_A}, b = {data_b, n, pitch_b, ALONG_K_B};
  const corner tile = tile_corner(m, n);
  const index_t top = tile.row + (uint)get_local_id(0) / ITEMS_N * BLOCK_M;
  const index_t left = tile.column + (uint)get_local_id(0) % ITEMS_N * BLOCK_N;
  if (top >= m || left >= n)
    return;
  register_block block = {{{0}}};
  const k_range terms = group_terms(k, span);
  const extras more = {EXTRA_VALUES};
  const corner first = {top, left};
  index_t from = terms.start;
  for (; from + TILE_K <= terms.end; from += TILE_K)
    multiply_slice(&block, a, b, more, first, from, TILE_K);
  if (from < terms.end)
    multiply_slice(&block, a, b, more, first, from, terms.end - from);
  const output out = {c0, c, m, n, alpha, beta};
  UNROLLED for (uint row = 0; row < BLOCK_M; row++) {
    UNROLLED for (uint column = 0; column < BLOCK_N; column += WIDTH_C) {
      const REAL(WIDTH_C) sums = GATHER(WIDTH_C, block.sums[row], column, 1);
      if (top + row < m && left + column < n)
        store_sums(out, finished(sums, more, left + column), (top + row) * n + left + column);
    }
  }
}
