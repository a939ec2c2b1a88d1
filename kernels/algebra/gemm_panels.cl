/* The product on a CPU: a group of one work-item sums a part of c, DEPTH terms at a time.

   It packs that much of b into panels of BLOCK_b columns, which together stay in the second-level
   cache. Then it packs BLOCK_a rows of a, which stay in the first, and runs them past each panel
   with a block of sums in vector registers. */
#include "algebra/gemm_common.cl"

#define VECTORS (BLOCK_b / WIDTH)
#define vector REAL(WIDTH)
#define LOAD_REALS(width, p) BY_WIDTH(width, *(p), JOIN(vload, width)(0, p))
#define STORE_REALS(width, value, p)                                                               \
  BY_WIDTH(width, *(p) = (value), JOIN(vstore, width)(value, 0, p))

/* The strip of a keeps its orientation, since it is read one element at a time. Padding keeps its
   rows in different sets of the cache. */
#define STRIP_ROW (DEPTH + 16)
#define STRIP_AT(row, step) (TRANS_A ? (step)*BLOCK_a + (row) : (row)*STRIP_ROW + (step))

/* The first terms of a sum start the output, and later ones add to it. */
#if PARTIALS
#define ADD_TO_OUTPUT(width, sums, at)                                                             \
  STORE_REALS(width, is_first ? (sums) : (sums) + LOAD_REALS(width, PARTIAL(at)), PARTIAL(at))
#else
#define PARTIAL(at) (c + (at))
#define ADD_TO_OUTPUT(width, sums, at)                                                             \
  do {                                                                                             \
    if (is_first)                                                                                  \
      FINISH(, width, sums, at);                                                                   \
    else                                                                                           \
      STORE(width, alpha *(sums) + LOAD(width, c, at), c, at);                                     \
  } while (0)
#endif

void pack_strip(local real *strip, global const storage *a, index_t pitch, uint rows, uint depth) {
#if TRANS_A
  ROLLED for (uint step = 0; step < depth; step++, a += pitch) {
    REPEAT (row, BLOCK_a, 1)
      strip[STRIP_AT(row, step)] = LOAD(1, a, min(row, rows - 1));
  }
#else
  ROLLED for (uint row = 0; row < BLOCK_a; row++) {
    global const storage *from = a + min(row, rows - 1) * pitch;
    uint step = 0;
    for (; step + WIDTH <= depth; step += WIDTH)
      *(local vector *)(strip + STRIP_AT(row, step)) = LOAD(WIDTH, from, step);
    ROLLED for (; step < depth; step++) strip[STRIP_AT(row, step)] = LOAD(1, from, step);
  }
#endif
}

/* Asks for one panel's share of the next strip. */
void prefetch_strip(global const storage *a, index_t pitch, uint panel) {
  const uint share = (DEPTH + PANELS - 1) / PANELS;
#if TRANS_A
  ROLLED for (uint step = panel * share; step < (panel + 1) * share; step++)
      READ_NEXT_TILE(a + step * pitch + BLOCK_a - 1);
#else
  REPEAT (row, BLOCK_a, 1)
    REPEAT (step, share, 64 / sizeof(storage))
      READ_NEXT_TILE(a + row * pitch + panel * share + step);
#endif
}

#define PANEL_LENGTH ((DEPTH + 1) * BLOCK_b)
#define PANEL_AT(column, step)                                                                     \
  (panels + (column) / BLOCK_b * PANEL_LENGTH + (step)*BLOCK_b + (column) % BLOCK_b)

/* Packs whole vectors, and says how many columns and steps they covered. */
uint2 pack_vectors(local real *panels, global const storage *b, index_t pitch, uint columns,
                   uint depth) {
#if TRANS_B
  const uint2 whole = BLOCK_b % 4 ? (uint2)0 : (uint2)(columns, depth) / 4 * 4;
  for (uint column = 0; column < whole.x; column += 4) {
    ROLLED for (uint step = 0; step < whole.y; step += 4) {
      REAL(16) square;
      global const storage *from = b + column * pitch + step;
      square.lo = (REAL(8))(LOAD(4, from, 0), LOAD(4, from, pitch));
      square.hi = (REAL(8))(LOAD(4, from, 2 * pitch), LOAD(4, from, 3 * pitch));
      vstore4(square.s048c, 0, PANEL_AT(column, step));
      vstore4(square.s159d, 0, PANEL_AT(column, step + 1));
      vstore4(square.s26ae, 0, PANEL_AT(column, step + 2));
      vstore4(square.s37bf, 0, PANEL_AT(column, step + 3));
    }
  }
#else
  const uint2 whole = (uint2)(columns / WIDTH * WIDTH, depth);
  for (uint step = 0; step < depth; step++, b += pitch) {
    ROLLED for (uint column = 0; column < whole.x; column += WIDTH) {
      READ_NEXT_TILE(b + 4 * pitch + column);
      *(local vector *)PANEL_AT(column, step) = LOAD(WIDTH, b, column);
    }
  }
#endif
  return whole;
}

void pack_panels(local real *panels, global const storage *b, index_t pitch_b, uint columns,
                 uint depth) {
  const uint2 whole = pack_vectors(panels, b, pitch_b, columns, depth);
  const uint padded = (columns + BLOCK_b - 1) / BLOCK_b * BLOCK_b;
  for (uint step = 0; step < depth; step++) {
    ROLLED for (uint column = step < whole.y ? whole.x : 0; column < padded; column++) {
      *PANEL_AT(column, step) = column < columns ? LOAD(1, b, OFFSET(b, column, step)) : 0;
    }
  }
}

kernel FIXED_GROUP(1, 1) void gemm_panels(GEMM_PARAMETERS) {
  local vector panels[PANELS][PANEL_LENGTH / WIDTH], edge[BLOCK_a][VECTORS];
  /* Declared as vectors, the strip would read as zeros on rusticl. */
  local real strip[BLOCK_a * STRIP_ROW] __attribute__((aligned(128)));
  const index_t across = (n + width - 1) / width, end = SPAN_END;
  const index_t top = get_group_id(0) / across * height, left = get_group_id(0) % across * width;
  const index_t bottom = min(top + height, m), right = min(left + width, n);

  for (index_t from = SPAN_START; from < end; from += DEPTH) {
    const uint depth = min(end - from, (index_t)DEPTH);
    const bool is_first = from == SPAN_START;
    pack_panels((local real *)panels, b + OFFSET(b, left, from), pitch_b, right - left, depth);
    for (index_t y = top; y < bottom; y += BLOCK_a) {
      const uint rows = min(bottom - y, (index_t)BLOCK_a);
      pack_strip(strip, a + OFFSET(a, y, from), pitch_a, rows, depth);
      for (index_t x = left; x < right; x += BLOCK_b) {
        local const vector *panel = panels[(x - left) / BLOCK_b];
        prefetch_strip(a + OFFSET(a, y + BLOCK_a, from), pitch_a, (x - left) / BLOCK_b);
        vector sums[BLOCK_a][VECTORS];
        REPEAT (row, BLOCK_a, 1)
          REPEAT (part, VECTORS, 1) {
            sums[row][part] = 0;
            READ_NEXT_TILE(PARTIAL((y + row) * n + x + (part + 1) * WIDTH - 1));
          }
        _Pragma("unroll 4") for (size_t step = 0; step < depth; step++) {
          REPEAT (row, BLOCK_a, 1)
            REPEAT (part, VECTORS, 1) {
              sums[row][part] += strip[STRIP_AT(row, step)] * panel[step * VECTORS + part];
            }
        }
        if (rows == BLOCK_a && x + BLOCK_b <= right) {
          REPEAT (row, BLOCK_a, 1)
            REPEAT (part, VECTORS, 1) {
              ADD_TO_OUTPUT(WIDTH, sums[row][part], (y + row) * n + x + part * WIDTH);
            }
          continue;
        }
        REPEAT (row, BLOCK_a, 1)
          REPEAT (part, VECTORS, 1)
            edge[row][part] = sums[row][part];
        ROLLED for (uint row = 0; row < rows; row++) {
          ROLLED for (index_t column = x; column < min(x + BLOCK_b, right); column++) {
            ADD_TO_OUTPUT(1, ((local real *)edge[row])[column - x], (y + row) * n + column);
          }
        }
      }
    }
  }
}
