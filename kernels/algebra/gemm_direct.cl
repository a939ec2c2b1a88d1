/* The product without local memory or barriers: each work-item sums a block of c in registers,
   straight from the operands. It suits GPUs whose local memory is no faster than their cache. */
#include "algebra/gemm_common.cl"

#define ACROSS (TILE_b / BLOCK_b)
#define GROUP (TILE_a / BLOCK_a * ACROSS)

#define READ(x, depth, width)                                                                      \
  real x##_values[depth][BLOCK_##x];                                                               \
  REPEAT (line, BLOCK_##x, ALONG_K_##x ? 1 : width)                                                \
    REPEAT (step, depth, ALONG_K_##x ? width : 1) {                                                \
      const REAL(width) run =                                                                      \
          LOAD_ALIGNED(width, x, OFFSET(x, CLAMPED(x, first.x + line, width), at + step));         \
      real lanes[width];                                                                           \
      SPREAD(width, run, lanes, 0);                                                                \
      REPEAT (lane, width, 1)                                                                      \
        x##_values[step + (ALONG_K_##x ? lane : 0)][line + (ALONG_K_##x ? 0 : lane)] =             \
            lanes[lane];                                                                           \
    }

#define MULTIPLY(depth, width_a, width_b)                                                          \
  for (; at + depth <= end; at += depth) {                                                         \
    READ(a, depth, width_a);                                                                       \
    READ(b, depth, width_b);                                                                       \
    REPEAT (step, depth, 1)                                                                        \
      REPEAT (row, BLOCK_a, 1)                                                                     \
        REPEAT (column, BLOCK_b, 1) {                                                              \
          sums[row][column] += a_values[step][row] * b_values[step][column];                       \
        }                                                                                          \
  }

kernel FIXED_GROUP(GROUP, 1) void gemm_direct(GEMM_PARAMETERS) {
  corner first = tile_corner(m, n);
  first.a += (uint)get_local_id(0) / ACROSS * BLOCK_a;
  first.b += (uint)get_local_id(0) % ACROSS * BLOCK_b;
  if (first.a >= m || first.b >= n)
    return;
  real sums[BLOCK_a][BLOCK_b] = {{0}};
  index_t at = SPAN_START;
  const index_t end = SPAN_END;
  MULTIPLY(DEPTH, WIDTH_a, WIDTH_b);
  MULTIPLY(1, 1, 1);
  REPEAT (row, BLOCK_a, 1)
    REPEAT (column, BLOCK_b, PIECE_b) {
      const REAL(PIECE_b) piece = GATHER(PIECE_b, sums[row], column, 1);
      if (first.a + row < m && first.b + column < n)
        PUT_ALIGNED(PIECE_b, piece, (first.a + row) * n + first.b + column);
    }
}
