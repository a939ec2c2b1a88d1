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
   WIDTH_A, WIDTH_B  For a hooked operand: the terms in one of its loads, at most TILE_K */
#include "algebra/gemm_common.cl"

#define VECTORS (BLOCK_N / WIDTH) /* in a row of the block */
#define PANEL_LENGTH ((TILE_K + 1) * BLOCK_N)
#define STRIP_PITCH (TILE_K + 16) /* the padding puts a strip's rows in different cache sets */

typedef REAL(WIDTH) real_vector;

/* A strip keeps a's orientation, since it is read one element at a time. */
static INLINED size_t strip_index(size_t row, size_t step) {
  return TRANS_A ? step * BLOCK_M + row : row * STRIP_PITCH + step;
}

static INLINED local real *panel_element(local real *panels, uint column, uint step) {
  return panels + column / BLOCK_N * PANEL_LENGTH + step * BLOCK_N + column % BLOCK_N;
}

/* Packs `depth` terms of the strip at line `top` and depth `from`. Past `rows` it repeats the last
   row, whose sums are not stored. */
void pack_strip(local real *strip, matrix source, extras more, index_t top, index_t from, uint rows,
                uint depth) {
  global const storage *a = source.data + offset_of(source, top, from);
  const index_t pitch = source.pitch;
#if HOOKED_A
  ROLLED for (uint step = 0; step < depth; step += WIDTH_A) {
    UNROLLED for (uint row = 0; row < BLOCK_M; row++) {
      *(local REAL(WIDTH_A) *)(strip + strip_index(row, step)) =
          unpack_a(fetch_a(source.data, more, top + min(row, rows - 1), from + step, true));
    }
  }
#elif TRANS_A
  ROLLED for (uint step = 0; step < depth; step++, a += pitch) {
    UNROLLED for (uint row = 0; row < BLOCK_M; row++) {
      strip[step * BLOCK_M + row] = LOAD(1, a, min(row, rows - 1));
    }
  }
#else
  ROLLED for (uint row = 0; row < BLOCK_M; row++) {
    global const storage *line = a + min(row, rows - 1) * pitch;
    uint step = 0;
    for (; step + WIDTH <= depth; step += WIDTH)
      *(local real_vector *)(strip + (row * STRIP_PITCH + step)) = LOAD(WIDTH, line, step);
    ROLLED for (; step < depth; step++) {
      strip[row * STRIP_PITCH + step] = LOAD(1, line, step);
    }
  }
#endif
}

/* Prefetches a share of the next strip: the whole of it, once called for every panel. */
void prefetch_strip(global const storage *a, index_t pitch, uint panel) {
  const uint share = (TILE_K + PANELS - 1) / PANELS;
#if TRANS_A
  ROLLED for (uint step = panel * share; step < (panel + 1) * share; step++) {
    READ_NEXT_TILE(a + step * pitch + BLOCK_M - 1);
  }
#else
  UNROLLED for (uint row = 0; row < BLOCK_M; row++) {
    UNROLLED for (uint step = 0; step < share; step += 64 / sizeof(storage)) {
      READ_NEXT_TILE(a + row * pitch + panel * share + step);
    }
  }
#endif
}

#if HOOKED_B
/* Packs b's slice at line `left` and depth `from`, SIDE lines at a time, with zeros to fill the
 * last panel. */
#if BLOCK_N % 4
#define SIDE 1
#else
#define SIDE 4
#endif
void pack_panels(local real *panels, matrix b, extras more, index_t left, index_t from,
                 uint columns, uint depth) {
  for (uint column = 0; column < (columns + BLOCK_N - 1) / BLOCK_N * BLOCK_N; column += SIDE) {
    ROLLED for (uint step = 0; step < depth; step += WIDTH_B) {
      real terms[SIDE * WIDTH_B];
      UNROLLED for (uint line = 0; line < SIDE; line++) {
        const REAL(WIDTH_B) vector = unpack_b(
            fetch_b(b.data, more, left + column + line, from + step, column + line < columns));
        SPREAD(WIDTH_B, vector, terms, line * WIDTH_B);
      }
      UNROLLED for (uint lane = 0; lane < WIDTH_B; lane++) {
        *(local REAL(SIDE) *)panel_element(panels, column, step + lane) =
            GATHER(SIDE, terms, lane, WIDTH_B);
      }
    }
  }
}
#else
/* Packs the part of b's slice that whole vectors cover, and returns its columns and steps. A
   transposed b goes in squares of 4 x 4. */
uint2 pack_vectors(local real *panels, global const storage *b, index_t pitch, uint columns,
                   uint depth) {
#if TRANS_B
  const uint2 whole = BLOCK_N % 4 ? (uint2)0 : (uint2)(columns, depth) / 4 * 4;
  for (uint column = 0; column < whole.x; column += 4) {
    ROLLED for (uint step = 0; step < whole.y; step += 4) {
      REAL(16) square;
      global const storage *from = b + column * pitch + step;
      square.lo = (REAL(8))(LOAD(4, from, 0), LOAD(4, from, pitch));
      square.hi = (REAL(8))(LOAD(4, from, 2 * pitch), LOAD(4, from, 3 * pitch));
      vstore4(square.s048c, 0, panel_element(panels, column, step));
      vstore4(square.s159d, 0, panel_element(panels, column, step + 1));
      vstore4(square.s26ae, 0, panel_element(panels, column, step + 2));
      vstore4(square.s37bf, 0, panel_element(panels, column, step + 3));
    }
  }
#else
  const uint2 whole = (uint2)(columns / WIDTH * WIDTH, depth);
  for (uint step = 0; step < depth; step++, b += pitch) {
    ROLLED for (uint column = 0; column < whole.x; column += WIDTH) {
      READ_NEXT_TILE(b + 4 * pitch + column);
      *(local real_vector *)panel_element(panels, column, step) = LOAD(WIDTH, b, column);
    }
  }
#endif
  return whole;
}

/* Packs b's slice: whole vectors, then the remaining elements, then zeros to fill the
   last panel. */
void pack_panels(local real *panels, matrix source, extras more, index_t left, index_t from,
                 uint columns, uint depth) {
  global const storage *b = source.data + offset_of(source, left, from);
  const index_t pitch = source.pitch;
  const matrix slice = {b, columns, pitch, ALONG_K_B};
  const uint2 whole = pack_vectors(panels, b, pitch, columns, depth);
  const uint padded = (columns + BLOCK_N - 1) / BLOCK_N * BLOCK_N;
  for (uint step = 0; step < depth; step++) {
    ROLLED for (uint column = step < whole.y ? whole.x : 0; column < padded; column++) {
      *panel_element(panels, column, step) =
          column < columns ? LOAD(1, b, offset_of(slice, column, step)) : 0;
    }
  }
}
#endif

/* Writes `width` sums at offset `at` of the output: the first slice's start it, those of later
   slices add to it, and the last slice's finish it. It is a macro because it serves both vectors
   and single elements. */
#if PARTIALS
#define LOAD_REALS(width, p) BY_WIDTH(width, *(p), JOIN(vload, width)(0, p))
#define STORE_REALS(width, value, p)                                                               \
  BY_WIDTH(width, *(p) = (value), JOIN(vstore, width)(value, 0, p))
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
  /* Declared as vectors, the strip would read as zeros on rusticl. */
  local real strip[BLOCK_M * STRIP_PITCH] __attribute__((aligned(128)));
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
    pack_panels((local real *)panels, b, more, left, from, right - left, depth);
    for (index_t y = top; y < bottom; y += BLOCK_M) {
      const uint rows = min(bottom - y, (index_t)BLOCK_M);
      pack_strip(strip, a, more, y, from, rows, depth);
      for (index_t x = left; x < right; x += BLOCK_N) {
        local const real_vector *panel = panels[(x - left) / BLOCK_N];
        if (!HOOKED_A)
          prefetch_strip(a.data + offset_of(a, y + BLOCK_M, from), pitch_a, (x - left) / BLOCK_N);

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
        /* A block at an edge of c is stored element by element, from a copy in local memory: a
           variable index into `sums` would move that array out of the registers. */
        UNROLLED for (uint row = 0; row < BLOCK_M; row++) {
          UNROLLED for (uint part = 0; part < VECTORS; part++) {
            edge[row][part] = sums[row][part];
          }
        }
        ROLLED for (uint row = 0; row < rows; row++) {
          ROLLED for (index_t column = x; column < min(x + BLOCK_N, right); column++) {
            ADD_TO_OUTPUT(1, out, more, is_first, is_last, ((local real *)edge[row])[column - x],
                          (y + row) * n + column, column);
          }
        }
      }
    }
  }
}
