/* gemm without local memory or barriers, as phones' GPUs want it. gemm_common.cl has the arguments,
   and defines line, depth, slice and span.

   Each work-item sums a rectangular block of c in registers, straight from the operands:

                  TILE_N
            +----+----+----+----+
     TILE_M | 0  | 1  | 2  | 3  |     a group's tile, with the block of BLOCK_M x BLOCK_N
            | 4  | 5  | 6  | 7  |     that each work-item takes
            +----+----+----+----+

   With SUB_GROUPS the tile is one block high, so all its work-items need the same lines of a. Those
   of a sub-group each load a different slice of these, and then broadcast them in turn.

   src/benchmarks/algebra/gemm_direct.c sets these:

   -D name           Knob            Meaning, and legal values
   TILE_M, TILE_N    tile_m, tile_n  A group's tile: the block's sides times powers of two
   BLOCK_M, BLOCK_N  rows, columns   A work-item's block: 1 to 16 each, and at most 144 sums
   TILE_K            tile_k          Terms loaded at a time: 4, 8, 16 or 32
   WIDTH_A, WIDTH_B  width           Elements in a load, of at most 16 bytes. Divides the operand's
                                     pitch, and TILE_K if it is stored along K, or else its side of
                                     the block
   WIDTH_C           width           Elements in a store. Divides BLOCK_N and n
   FOUR_COLUMNS                      Optional: b comes from fetch_columns. 4 divides BLOCK_N
   READS_IMAGE       image           Optional, with FOUR_COLUMNS: see common/operand_image.cl
   SUB_GROUPS        sub_groups      Optional; TILE_M is then BLOCK_M
   HALF_CHAIN                        For the variant `half`: see common/math_type.cl
   FLUSHES                           1 if a span is longer than HALF_CHAIN; else 0 */
#include "algebra/gemm_fetch.cl"
#include "common/operand_image.cl"
#ifdef SUB_GROUPS
#include "common/sub_groups.cl"
#endif

#define ITEMS_N (TILE_N / BLOCK_N)
#define GROUP (TILE_M / BLOCK_M * ITEMS_N)

/* Columns in a vector of sums. Many GPUs double their rate only for halves in pairs. */
#if defined(HALF_CHAIN) && BLOCK_N % 2 == 0
#define LANES 2
#else
#define LANES 1
#endif

enum { WORDS_A = BLOCK_M * TILE_K * sizeof(math) / sizeof(uint) };

/* The arrays are wrapped because Vivante's compiler refuses a private array as an argument. */
typedef union {
  math terms[BLOCK_M][TILE_K];
  uint words[WORDS_A]; /* the same, for broadcasting */
} slice_of_a;

typedef struct {
  math terms[BLOCK_N][TILE_K];
} slice_of_b;

typedef struct {
  MATH(LANES) sums[BLOCK_M][BLOCK_N / LANES];
  REAL(LANES) totals[BLOCK_M][BLOCK_N / LANES]; /* with FLUSHES: what the sums held before */
  slice_of_a held; /* with SUB_GROUPS: the slice that this work-item loaded for all */
  uint turn;       /* likewise: the lane that holds the next slice */
} registers;

/* Loads `lines` lines of matrix x from `first`, and the slice of each at depth `from`. Terms from
   the `depth`th on become zeros. Vectors of `width` run along K or across the lines, as x is
   stored. It is a macro because the vectors' type and the loops' bounds differ from use to use. */
#define LOAD_SLICE(slice, fetch, unpack, x, more, along_k, first, lines, from, depth, width)       \
  UNROLLED for (uint line = 0; line < (lines); line += (along_k) ? 1 : (width)) {                  \
    UNROLLED for (uint step = 0; step < TILE_K; step += (along_k) ? (width) : 1) {                 \
      const MATH(width) vector =                                                                   \
          unpack(fetch(x, more, (first) + line, from, step, step < (depth)));                      \
      math lanes[width];                                                                           \
      SPREAD(width, vector, lanes, 0);                                                             \
      UNROLLED for (uint lane = 0; lane < (width); lane++) {                                       \
        (slice).terms[line + ((along_k) ? 0 : lane)][step + ((along_k) ? lane : 0)] = lanes[lane]; \
      }                                                                                            \
    }                                                                                              \
  }

#ifdef SUB_GROUPS
static INLINED void load_a(slice_of_a *slice, registers *own, matrix a, extras more, index_t top,
                           index_t from, uint depth, index_t end) {
  if (own->turn == 0) {
    const index_t ahead = from + get_sub_group_local_id() * TILE_K, rest = end - min(ahead, end);
    LOAD_SLICE(own->held, fetch_from_a, unpack_a, a, more, ALONG_K_A, top, BLOCK_M, ahead, rest,
               WIDTH_A)
  }
  UNROLLED for (uint word = 0; word < WORDS_A; word++) {
    slice->words[word] = sub_group_broadcast(own->held.words[word], own->turn);
  }
  own->turn = own->turn + 1 < get_sub_group_size() ? own->turn + 1 : 0;
}
#else
static INLINED void load_a(slice_of_a *slice, registers *own, matrix a, extras more, index_t top,
                           index_t from, uint depth, index_t end) {
  LOAD_SLICE(*slice, fetch_from_a, unpack_a, a, more, ALONG_K_A, top, BLOCK_M, from, depth, WIDTH_A)
}
#endif

#if defined(FOUR_COLUMNS) && !HOOKED_B
/* A plain b in an image, as the fourth hook of gemm_common.cl would load it. WIDTH_B is 1. */
typedef MATH(4) fetched_columns;

static INLINED fetched_columns fetch_columns(global const storage *b, operand_image image,
                                             extras more, index_t column, index_t depth) {
  return read_four(image, depth, column);
}

static INLINED MATH(4) unpack_columns(fetched_columns four, uint nth) {
  return four;
}
#endif

static INLINED void load_b(slice_of_b *slice, matrix b, operand_image image, extras more,
                           index_t left, index_t from, uint depth) {
#ifdef FOUR_COLUMNS
  UNROLLED for (uint column = 0; column < BLOCK_N; column += 4) {
    UNROLLED for (uint step = 0; step < TILE_K; step += WIDTH_B) {
      const fetched_columns bits =
          fetch_columns(b.data, image, more, min(left + column, (b.lines - 1) / 4 * 4),
                        step < depth ? from + step : from);
      UNROLLED for (uint nth = 0; nth < WIDTH_B; nth++) {
        const MATH(4) zeros = 0, four = step < depth ? unpack_columns(bits, nth) : zeros;
        math lanes[4];
        SPREAD(4, four, lanes, 0);
        UNROLLED for (uint lane = 0; lane < 4; lane++) {
          slice->terms[column + lane][step + nth] = lanes[lane];
        }
      }
    }
  }
#else
  LOAD_SLICE(*slice, fetch_from_b, unpack_b, b, more, ALONG_K_B, left, BLOCK_N, from, depth,
             WIDTH_B)
#endif
}

/* Adds the first `depth` terms of the slice at `from` to the block whose corner is `first`. */
static INLINED void multiply_slice(registers *own, matrix a, matrix b, operand_image image,
                                   extras more, corner first, index_t from, uint depth,
                                   index_t end) {
  slice_of_a rows;
  slice_of_b columns;
  load_a(&rows, own, a, more, first.row, from, depth, end);
  load_b(&columns, b, image, more, first.column, from, depth);
  UNROLLED for (uint step = 0; step < TILE_K; step++) {
    UNROLLED for (uint row = 0; row < BLOCK_M; row++) {
      UNROLLED for (uint column = 0; column < BLOCK_N; column += LANES) {
        const MATH(LANES) factors =
            BY_WIDTH(LANES, columns.terms[column][step],
                     ((MATH(2))(columns.terms[column][step], columns.terms[column + 1][step])));
        own->sums[row][column / LANES] += rows.terms[row][step] * factors;
      }
    }
  }
}

/* Moves the sums into the totals. */
static INLINED void flush(registers *own) {
  UNROLLED for (uint row = 0; row < BLOCK_M; row++) {
    UNROLLED for (uint part = 0; part < BLOCK_N / LANES; part++) {
      const REAL(LANES) sums = TO_REAL(LANES, own->sums[row][part]);
      own->totals[row][part] = FLUSHES ? own->totals[row][part] + sums : sums;
      own->sums[row][part] = 0;
    }
  }
}

static INLINED void store_block(const registers *own, output out, extras more, corner first) {
  UNROLLED for (uint row = 0; row < BLOCK_M; row++) {
    real totals[BLOCK_N];
    UNROLLED for (uint part = 0; part < BLOCK_N / LANES; part++) {
      SPREAD(LANES, own->totals[row][part], totals, part * LANES);
    }
    UNROLLED for (uint each = 0; each < BLOCK_N; each += WIDTH_C) {
      const index_t column = first.column + each;
      if (first.row + row < out.m && column < out.n)
        store_sums(out, finished(GATHER(WIDTH_C, totals, each, 1), more, column),
                   (first.row + row) * out.n + column);
    }
  }
}

kernel FIXED_GROUP(GROUP, 1) void gemm_direct(
    global const storage *restrict data_a, global const storage *restrict data_b,
    global const storage *restrict c0, global result *restrict c, index_t m, index_t n, index_t k,
    index_t pitch_a, index_t pitch_b, index_t height, index_t width, index_t span, real alpha,
    real beta AND_EXTRA_PARAMETERS AND_IMAGE_PARAMETER) {
  const matrix a = {data_a, m, pitch_a, ALONG_K_A}, b = {data_b, n, pitch_b, ALONG_K_B};
  const corner tile = tile_corner(m, n);
  const corner first = {tile.row + (uint)get_local_id(0) / ITEMS_N * BLOCK_M,
                        tile.column + (uint)get_local_id(0) % ITEMS_N * BLOCK_N};
#ifndef SUB_GROUPS /* whose work-items must all take part in each broadcast */
  if (first.row >= m || first.column >= n)
    return;
#endif
  registers own = {{{0}}};
  const k_range terms = group_terms(k, span);
  const extras more = {EXTRA_VALUES};
  index_t from = terms.start;
  for (; from + TILE_K <= terms.end; from += TILE_K) {
    multiply_slice(&own, a, b, image, more, first, from, TILE_K, terms.end);
#if FLUSHES
    if ((from + TILE_K) % HALF_CHAIN == 0)
      flush(&own);
#endif
  }
  if (from < terms.end)
    multiply_slice(&own, a, b, image, more, first, from, terms.end - from, terms.end);
  flush(&own);
  const output out = {c0, c, m, n, alpha, beta};
  store_block(&own, out, more, first);
}
