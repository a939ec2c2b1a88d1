/* The product on a GPU: a group sums a tile of c, each work-item a block of it in registers.

   Slices of both operands, DEPTH deep, pass through two buffers in local memory. While one slice is
   multiplied the next is on its way from global memory, and while one step of a slice is multiplied
   the next is on its way from local memory. The loop checks no edge: the last slice, the only one
   that can be short, goes first, and a tile that would stick out of c moves back inside, where it
   repeats some of its neighbour's sums. */
#define PLAIN_HALVES
#include "algebra/gemm_common.cl"

#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

#define ITEMS(x) (TILE_##x / BLOCK_##x)
#define GROUP (ITEMS(a) * ITEMS(b))

/* The work-items' lines are dealt out in pieces, so that their stores to c are adjacent. */
#define LINE(x, owner, nth)                                                                        \
  (((nth) / PIECE_##x * ITEMS(x) + (owner)) * PIECE_##x + (nth) % PIECE_##x)

/* In local memory they are dealt out in runs, each one vector, of which the last may have gaps. */
#define RUNS(x) ((BLOCK_##x + RUN - 1) / RUN)
#define PLACES(x) (RUNS(x) * RUN * ITEMS(x))
#define NTH_AT(x, place) ((place) / (RUN * ITEMS(x)) * RUN + (place) % RUN)
#define LINE_AT(x, place) LINE(x, (place) / RUN % ITEMS(x), NTH_AT(x, place))

/* Padding spreads a transposing store over the banks. */
#define ROW(x) (PLACES(x) + (ALONG_K_##x ? RUN : 0))

/* To fetch a slice, the work-items form a grid that lies along the operand's rows, and step it over
   the slice. Its sides are powers of two, so every address is the sum of a work-item's part and a
   constant, and no list of addresses takes up registers. */
#define ACROSS(x)                                                                                  \
  LESSER(GROUP, ALONG_K_##x ? LESSER(DEPTH, 32) / WIDTH_##x                                        \
                            : GREATER(GROUP / DEPTH, LESSER(32, RUN * ITEMS(x) / WIDTH_##x)))
#define GRID_PLACES(x) (ALONG_K_##x ? GROUP / ACROSS(x) : ACROSS(x) * WIDTH_##x)
#define GRID_DEPTH(x) (ALONG_K_##x ? ACROSS(x) * WIDTH_##x : GROUP / ACROSS(x))
#define OWN_PLACE(x) (ALONG_K_##x ? item / ACROSS(x) : item % ACROSS(x) * WIDTH_##x)
#define OWN_DEPTH(x) (ALONG_K_##x ? item % ACROSS(x) * WIDTH_##x : item / ACROSS(x))
#define EACH_FETCH(x)                                                                              \
  REPEAT (place, PLACES(x), GRID_PLACES(x))                                                        \
    REPEAT (depth, DEPTH, GRID_DEPTH(x))
#define IS_USED(x)                                                                                 \
  (NTH_AT(x, place) + NTH_AT(x, GRID_PLACES(x) - 1) < BLOCK_##x ||                                 \
   NTH_AT(x, place) + NTH_AT(x, OWN_PLACE(x)) < BLOCK_##x)
#define FETCHED(x) x##_fetched[place / GRID_PLACES(x)][depth / GRID_DEPTH(x)]

#define DECLARE(x)                                                                                 \
  local REAL(RUN) x##_slices[2][DEPTH][ROW(x) / RUN] __attribute__((aligned(16)));                 \
  PACKED(WIDTH_##x) x##_fetched[(PLACES(x) - 1) / GRID_PLACES(x) + 1][DEPTH / GRID_DEPTH(x)];      \
  real x##_values[2][RUNS(x) * RUN];                                                               \
  pitch_##x = ALONG_K_##x ? k : LINES_##x;                                                         \
  first.x = IS_SHORT_##x ? 0 : min(first.x, LINES_##x - TILE_##x)

/* An operand is short where it has fewer lines than a tile, and shallow where K is below DEPTH. */
#define SOURCE(x, from)                                                                            \
  (IS_SHORT_##x                                                                                    \
       ? x + OFFSET(x, 0, (size_t)(from)) +                                                        \
             OFFSET(x, CLAMPED(x, LINE_AT(x, OWN_PLACE(x) + place), WIDTH_##x), OWN_DEPTH(x)) +    \
             OFFSET(x, 0, (size_t)depth)                                                           \
       : x + OFFSET(x, first.x + LINE_AT(x, OWN_PLACE(x)), OWN_DEPTH(x)) +                         \
             OFFSET(x, 0, (size_t)(from)) + OFFSET(x, (size_t)LINE_AT(x, place), (size_t)depth))
#define TARGET(x, side)                                                                            \
  ((local real *)x##_slices[side][OWN_DEPTH(x)] + OWN_PLACE(x) + (depth * ROW(x) + place))

#define FETCH(x, from, is_inside)                                                                  \
  EACH_FETCH (x) {                                                                                 \
    FETCHED(x) = 0;                                                                                \
    if (IS_USED(x) && (is_inside))                                                                 \
      FETCHED(x) = *(global const PACKED(WIDTH_##x) *)SOURCE(x, from);                             \
  }

#define STASH(x)                                                                                   \
  EACH_FETCH (x) {                                                                                 \
    if (place + GRID_PLACES(x) > PLACES(x) && place + OWN_PLACE(x) >= PLACES(x))                   \
      continue;                                                                                    \
    const REAL(WIDTH_##x) values = UNPACK(WIDTH_##x, FETCHED(x));                                  \
    if (ALONG_K_##x) {                                                                             \
      real lanes[WIDTH_##x];                                                                       \
      SPREAD(WIDTH_##x, values, lanes, 0);                                                         \
      REPEAT (lane, WIDTH_##x, 1)                                                                  \
        TARGET(x, side)[lane * ROW(x)] = lanes[lane];                                              \
    } else {                                                                                       \
      *(local REAL(WIDTH_##x) *)TARGET(x, side) = values;                                          \
    }                                                                                              \
  }

/* Fetching here, a whole round ahead, keeps compilers from moving the loads down to their use. A
   branch would keep them from weaving the loads into the products, so the last rounds fetch a slice
   that nothing uses. */
#define SWAP_SIDES(next)                                                                           \
  side ^= 1;                                                                                       \
  STASH(a);                                                                                        \
  STASH(b);                                                                                        \
  FETCH(a, (next) < last ? (next) : 0, !IS_SHALLOW);                                               \
  FETCH(b, (next) < last ? (next) : 0, !IS_SHALLOW);                                               \
  barrier(CLK_LOCAL_MEM_FENCE)

#define READ(x, step)                                                                              \
  REPEAT (each, RUNS(x), 1) {                                                                      \
    const REAL(RUN) run = x##_slices[side][step][owner_##x + each * ITEMS(x)];                     \
    SPREAD(RUN, run, x##_values[(step) % 2], each *RUN);                                           \
  }

/* A tile that moved back leaves its neighbour's sums alone, since in OpenCL two groups that store
   to one place race, even with equal values. In PTX one of the stores lands, which is up to 10%
   faster. */
#ifdef __NV_CL_C_VERSION
#define IS_WHOLE(x) (!IS_SHORT_##x)
#else
#define IS_WHOLE(x) (!IS_SHORT_##x && first.x % TILE_##x == 0)
#endif
#define IS_OWN(x, line)                                                                            \
  (IS_SHORT_##x ? (line) < LINES_##x : (line) >= (first.x + TILE_##x - 1) / TILE_##x * TILE_##x)

#define PUT_BLOCK(is_whole)                                                                        \
  REPEAT (nth, BLOCK_a, 1) {                                                                       \
    const index_t row = first.a + LINE(a, owner_a, nth);                                           \
    REPEAT (column, BLOCK_b, PIECE_b) {                                                            \
      const REAL(PIECE_b) piece = GATHER(PIECE_b, sums[nth], column, 1);                           \
      if ((is_whole) || (IS_OWN(a, row) && IS_OWN(b, left + LINE(b, 0, column))))                  \
        PUT_ALIGNED(PIECE_b, piece, row *n + left + LINE(b, 0, column));                           \
    }                                                                                              \
  }

kernel FIXED_GROUP(GROUP, 1) void gemm_tiled(GEMM_PARAMETERS) {
#ifdef FIXED_M
  m = FIXED_M;
  n = FIXED_N;
  k = FIXED_K;
#endif
  corner first = tile_corner(m, n);
  DECLARE(a);
  DECLARE(b);
  /* Local memory serves a pair of neighbours at once when they read the same vector. */
  const uint item = (uint)get_local_id(0) % GROUP, pair = ITEMS(a) > 1 ? 2 : 1;
  const uint owner_a = item / (pair * ITEMS(b)) * pair + item % pair;
  const uint owner_b = item / pair % ITEMS(b);
  const index_t end = SPAN_END, last = (end - 1) / DEPTH * DEPTH;
  real sums[BLOCK_a][BLOCK_b] = {{0}};
  uint side = 0;

  FETCH(a, last, last + OWN_DEPTH(a) + depth < end);
  FETCH(b, last, last + OWN_DEPTH(b) + depth < end);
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
  const size_t left = first.b + LINE(b, owner_b, 0);
  /* Without a branch for each store, the loads of c0 overlap. */
  if (IS_WHOLE(a) && IS_WHOLE(b)) {
    PUT_BLOCK(true)
  } else {
    PUT_BLOCK(false)
  }
}
