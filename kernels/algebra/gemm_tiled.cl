/* The product on a GPU: a group sums a tile of c, each work-item a block of it in registers.

   Slices of both operands, DEPTH deep, pass through two buffers in local memory. While one slice is
   multiplied the next is on its way from global memory, and while one step of a slice is multiplied
   the next is on its way from local memory. The last slice, the only one that can be short, goes
   first, so that the loop checks no edge. */
#include "algebra/gemm_common.cl"

#define ITEMS(x) (TILE_##x / BLOCK_##x)
#define GROUP (ITEMS(a) * ITEMS(b))

/* Padding spreads a transposing store over the banks. */
#define PITCH(x) (TILE_##x + (ALONG_K_##x ? RUN : 0))

/* A slice is fetched as vectors, with neighbouring work-items on neighbouring addresses. */
#define VECTORS(x) (TILE_##x * DEPTH / WIDTH_##x)
#define FETCHES(x) ((VECTORS(x) + GROUP - 1) / GROUP)
#define MINOR(x) ((ALONG_K_##x ? DEPTH : TILE_##x) / WIDTH_##x)
#define MAJOR_OF(x) (item / MINOR(x) + each * GROUP / MINOR(x))
#define MINOR_OF(x) ((item % MINOR(x) + each * GROUP % MINOR(x)) * WIDTH_##x)
#define LINE_OF(x) (ALONG_K_##x ? MAJOR_OF(x) : MINOR_OF(x))
#define DEPTH_OF(x) (ALONG_K_##x ? MINOR_OF(x) : MAJOR_OF(x))
#define EACH_FETCH(x)                                                                              \
  REPEAT (each, FETCHES(x), 1)                                                                     \
    if (VECTORS(x) >= GROUP || item < VECTORS(x))

#define DECLARE(x)                                                                                 \
  local REAL(RUN) x##_slices[2][DEPTH][PITCH(x) / RUN] __attribute__((aligned(16)));               \
  PACKED(WIDTH_##x) x##_fetched[FETCHES(x)];                                                       \
  real x##_values[2][BLOCK_##x]

#define FETCH(x, from, is_inside)                                                                  \
  EACH_FETCH (x) {                                                                                 \
    const index_t line = CLAMPED(x, first.x + LINE_OF(x), WIDTH_##x), depth = DEPTH_OF(x);         \
    global const storage *slice = x + OFFSET(x, 0, from);                                          \
    x##_fetched[each] = (is_inside)                                                                \
                            ? *(global const PACKED(WIDTH_##x) *)(slice + OFFSET(x, line, depth))  \
                            : (PACKED(WIDTH_##x))0;                                                \
  }

/* A work-item reads its lines in runs of RUN, interleaved with those of the other work-items. Where
   c is stored in narrower pieces, b's lines are dealt out in those, to keep stores adjacent. */
#define PIECES (RUN / WIDTH_c)
#define PLACE_a(line) (line)
#define PLACE_b(line)                                                                              \
  (PIECES == 1                                                                                     \
       ? (line)                                                                                    \
       : (line) / (RUN * ITEMS(b)) * (RUN * ITEMS(b)) + (line) / WIDTH_c % ITEMS(b) * RUN +        \
             (line) / (WIDTH_c * ITEMS(b)) % PIECES * WIDTH_c + (line) % WIDTH_c)

#define STASH(x)                                                                                   \
  EACH_FETCH (x) {                                                                                 \
    local real *target = (local real *)x##_slices[side][DEPTH_OF(x)] + PLACE_##x(LINE_OF(x));      \
    LANES(WIDTH_##x) run;                                                                          \
    run.all = UNPACK(WIDTH_##x, x##_fetched[each]);                                                \
    if (ALONG_K_##x) {                                                                             \
      REPEAT (lane, WIDTH_##x, 1)                                                                  \
        target[lane * PITCH(x)] = run.lane[lane];                                                  \
    } else {                                                                                       \
      *(local REAL(WIDTH_##x) *)target = run.all;                                                  \
    }                                                                                              \
  }

#define READ(x, step)                                                                              \
  REPEAT (line, BLOCK_##x, RUN) {                                                                  \
    LANES(RUN) run;                                                                                \
    run.all = x##_slices[side][step][place_##x + line / RUN * ITEMS(x)];                           \
    REPEAT (lane, RUN, 1)                                                                          \
      x##_values[(step) % 2][line + lane] = run.lane[lane];                                        \
  }

/* Fetching here, a whole round ahead, keeps compilers from moving the loads down to their use. */
#define SWAP_SIDES(next)                                                                           \
  side ^= 1;                                                                                       \
  STASH(a);                                                                                        \
  STASH(b);                                                                                        \
  if ((next) < last) {                                                                             \
    FETCH(a, next, true);                                                                          \
    FETCH(b, next, true);                                                                          \
  }                                                                                                \
  barrier(CLK_LOCAL_MEM_FENCE)

#define PUT_BLOCK(is_inside)                                                                       \
  REPEAT (row, BLOCK_a, 1)                                                                         \
    REPEAT (column, BLOCK_b, WIDTH_c) {                                                            \
      PUT_RUN(sums[row], column, WIDTH_c,                                                          \
              first.a + (place_a + row / RUN * ITEMS(a)) * RUN + row % RUN,                        \
              first.b + place_b * WIDTH_c + column * ITEMS(b), is_inside);                         \
    }

kernel FIXED_GROUP(GROUP, 1) void gemm_tiled(GEMM_PARAMETERS) {
  DECLARE(a);
  DECLARE(b);
  const corner first = tile_corner(m, n);
  /* Local memory serves a pair of neighbours at once when they read the same vector. */
  const uint item = get_local_id(0), pair = ITEMS(a) > 1 ? 2 : 1;
  const uint place_a = item / (pair * ITEMS(b)) * pair + item % pair;
  const uint place_b = item / pair % ITEMS(b);
  const index_t end = SPAN_END, last = (end - 1) / DEPTH * DEPTH;
  real sums[BLOCK_a][BLOCK_b] = {{0}};
  uint side = 0;

  FETCH(a, last, last + depth < end);
  FETCH(b, last, last + depth < end);
  SWAP_SIDES(SPAN_START);
  READ(a, 0);
  READ(b, 0);
  for (index_t next = SPAN_START; next <= last; next += DEPTH) {
    REPEAT (step, DEPTH, 1) {
      if (step == DEPTH - 1) {
        SWAP_SIDES(next + DEPTH);
      }
      READ(a, (step + 1) % DEPTH);
      READ(b, (step + 1) % DEPTH);
      /* Going back and forth, each product shares an operand with the one before. */
      REPEAT (column, BLOCK_b, 1)
        REPEAT (turn, BLOCK_a, 1) {
          const uint row = column % 2 ? BLOCK_a - 1 - turn : turn;
          sums[row][column] += a_values[step % 2][row] * b_values[step % 2][column];
        }
    }
  }
  PUT_TILE(PUT_BLOCK);
}
