/* gemm on a CPU, in the manner of BLIS: register blocks over packed panels. gemm_common.cl has the
   arguments, and defines line, depth, slice and span.

   A group is one work-item, and computes `height` x `width` elements of c. For each slice of K it
   packs b into panels, which together stay in L2. Then it packs one strip of a after another, each
   of which stays in L1, and multiplies it by every panel with the sums in vector registers.

                          BLOCK_N
                         +-------+-------+-------+
                  TILE_K | panel | panel | panel |   PANELS of them
               TILE_K    +-------+-------+-------+
             +-------+   +-------+-------+-------+
     BLOCK_M | strip |   | block | ->    | ->    |
             +-------+   +-------+-------+-------+
             | next  |   |                       |   the group's part of c

   src/benchmarks/algebra/gemm_panels.c sets these:

   -D name  Knob     Meaning, and legal values
   WIDTH    width    Elements in a vector: 1, 2, 4, 8 or 16
   BLOCK_M  rows     Rows of the register block: 1 to 16
   BLOCK_N  columns  Its columns: the knob times WIDTH. A block has at most 32 vectors
   TILE_K   tile_k   Terms in a slice: a power of two, at least WIDTH
   PANELS   tile_n   Panels in local memory: enough for the columns of the group's part
   STRIPS            Strips that are packed at once: 1, unless a is transposed
   WIDTH_A,          For a hooked operand: the terms in one of its loads, at most TILE_K
   WIDTH_B */
#include "algebra/gemm_packing.cl"

#define VECTORS (BLOCK_N / WIDTH) /* in a row of the block */

/* Writes `width` sums at offset `at` of the output: the first slice's start it, those of later
   slices add to it, and the last slice's finish it. It is a macro because it serves both vectors
   and single elements. */
#if PARTIALS
#define ADD_TO_OUTPUT(width, out, more, is_first, is_last, sums, at, column)                       \
  STORE_REALS(width, (is_first) ? (sums) : (sums) + LOAD_REALS(width, output_matrix(out) + (at)),  \
              output_matrix(out) + (at))
#else
#define ADD_TO_OUTPUT(width, out, more, is_first, is_last, sums, at, column)                       \
  do {                                                                                             \
    const REAL(width) total =                                                                      \
        (is_first) ? SCALED((out).alpha, sums, (out).beta, LOAD(width, (out).c0, at))              \
                   : (out).alpha * (sums) + LOAD(width, (out).c, at);                              \
    STORE(width, (is_last) ? FINISHED(width, total, more, column) : total, (out).c, at);           \
  } while (0)
#endif

kernel FIXED_GROUP(1, 1) void gemm_panels(global const storage *restrict data_a,
                                          global const storage *restrict data_b,
                                          global const storage *restrict c0,
                                          global result *restrict c, index_t m, index_t n,
                                          index_t k, index_t pitch_a, index_t pitch_b,
                                          index_t height, index_t width, index_t span, real alpha,
                                          real beta AND_EXTRA_PARAMETERS) {
  local real_vector panels[PANELS][PANEL_LENGTH / WIDTH] __attribute__((aligned(128))),
      edge[BLOCK_M][VECTORS];
  /* Declared as vectors, the strips would read as zeros on rusticl. */
  local real strips[STRIPS * STRIP_LENGTH] __attribute__((aligned(128)));
  const matrix a = {data_a, m, pitch_a, ALONG_K_A}, b = {data_b, n, pitch_b, ALONG_K_B};
  const output out = {c0, c, m, n, alpha, beta};
  const extras more = {EXTRA_VALUES};
  const index_t across = (n + width - 1) / width;
  const k_range terms = group_terms(k, span);
  const index_t top = get_group_id(0) / across * height, left = get_group_id(0) % across * width;
  const index_t bottom = min(top + height, m), right = min(left + width, n);

  for (index_t from = terms.start; from < terms.end; from += TILE_K) {
    const uint depth = min(terms.end - from, (index_t)TILE_K);
    const bool is_first = from == terms.start, is_last = from + depth == terms.end;
    const slice of_b = {b, left, from, right - left, depth};
    pack_panels((local real *)panels, of_b, more);
    for (index_t y = top; y < bottom; y += BLOCK_M) {
      const uint rows = min(bottom - y, (index_t)BLOCK_M);
      const uint nth = (y - top) / BLOCK_M % STRIPS;
      const slice of_a = {a, y, from, min(bottom - y, (index_t)(STRIPS * BLOCK_M)), depth};
      local const real *strip = strips + nth * STRIP_LENGTH;
      if (nth == 0)
        pack_strips(strips, of_a, more);
      for (index_t x = left; x < right; x += BLOCK_N) {
        local const real_vector *panel = panels[(x - left) / BLOCK_N];
        prefetch_strip(a, y, from, (x - left) / BLOCK_N);

        /* The micro-kernel: one strip times one panel, while the block of c is prefetched. */
        real_vector sums[BLOCK_M][VECTORS];
        UNROLLED for (uint row = 0; row < BLOCK_M; row++) {
          UNROLLED for (uint part = 0; part < VECTORS; part++) {
            sums[row][part] = 0;
            READ_NEXT_TILE(output_matrix(out) + ((y + row) * n + x + (part + 1) * WIDTH - 1));
          }
        }
        _Pragma("unroll 4") for (size_t step = 0; step < depth; step++) {
          UNROLLED for (uint row = 0; row < BLOCK_M; row++) {
            UNROLLED for (uint part = 0; part < VECTORS; part++) {
              sums[row][part] += strip[strip_index(row, step)] * panel[step * VECTORS + part];
            }
          }
        }

        if (rows == BLOCK_M && x + BLOCK_N <= right) {
          UNROLLED for (uint row = 0; row < BLOCK_M; row++) {
            UNROLLED for (uint part = 0; part < VECTORS; part++) {
              ADD_TO_OUTPUT(WIDTH, out, more, is_first, is_last, sums[row][part],
                            (y + row) * n + x + part * WIDTH, x + part * WIDTH);
            }
          }
          continue;
        }
        /* A block at an edge of c is stored from a copy in local memory: a
           variable index into `sums` would move that array out of the registers. */
        UNROLLED for (uint row = 0; row < BLOCK_M; row++) {
          UNROLLED for (uint part = 0; part < VECTORS; part++) {
            edge[row][part] = sums[row][part];
          }
        }
        ROLLED for (uint row = 0; row < rows; row++) {
          const index_t end = min(x + BLOCK_N, right), start = (y + row) * n;
          index_t column = x;
          ROLLED for (; column + WIDTH <= end; column += WIDTH) {
            ADD_TO_OUTPUT(WIDTH, out, more, is_first, is_last, edge[row][(column - x) / WIDTH],
                          start + column, column);
          }
          local const real *rest = (local const real *)edge[row];
          ROLLED for (; WIDTH > 4 && column + 4 <= end; column += 4) {
            ADD_TO_OUTPUT(4, out, more, is_first, is_last, vload4(0, rest + (column - x)),
                          start + column, column);
          }
          ROLLED for (; column < end; column++) {
            ADD_TO_OUTPUT(1, out, more, is_first, is_last, rest[column - x], start + column,
                          column);
          }
        }
      }
    }
  }
}
