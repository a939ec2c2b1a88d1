/* Softmax along rows that a team can hold, in up to UNROLL vectors for each work-item: in registers
   on a GPU, and in a near cache on a CPU. Each element is read once, and has one exponential.

   A row has an aligned vector or more. Places past its end repeat its last values, which changes no
   maximum, and are left out of the sum. */
#include "common/lanes.cl"
#include "network/softmax_team.cl"

#if GROUP > 1
#define EACH_HELD UNROLLED for (index_t step = 0; step < UNROLL; step++)
#define IS_INSIDE (step < UNROLL - 1 || PLACE < last)
#else
#define EACH_HELD _Pragma("unroll 2") for (size_t step = 0; step < (last - first) / WIDTH; step++)
#define IS_INSIDE true
#endif
#define PLACE ((size_t)(first + item * WIDTH) + step * GROUP * WIDTH)

/* A work-item's EDGE elements of those before the aligned vectors, or of those after them. */
typedef REAL(EDGE) edge;

INLINED edge read_edge(global const storage *x, index_t from, index_t end) {
  if (from + EDGE <= end)
    return LOAD(EDGE, x, from);
  real lanes[EDGE];
  UNROLLED for (int lane = 0; lane < EDGE; lane++) {
    lanes[lane] = LOAD(1, x, min(from + lane, end - 1));
  }
  return GATHER(EDGE, lanes, 0, 1);
}

constant real lane_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

INLINED edge edge_powers(edge values, real top, index_t from, index_t to) {
  if (from >= to)
    return 0;
  return GATHER(EDGE, lane_numbers, 0, 1) < (real)(to - from) ? EXPONENTIAL(EDGE, values - top)
                                                              : (edge)0;
}

INLINED void write_edge(edge values, global real *y, index_t from, index_t to) {
  real lanes[EDGE];
  SPREAD(EDGE, values, lanes, 0);
  UNROLLED for (int lane = 0; lane < EDGE; lane++) {
    if (from + lane < to)
      y[from + lane] = lanes[lane];
  }
}

kernel void softmax_held(global const storage *restrict x, global real *restrict y, index_t rows,
                         index_t columns) {
  local real shared[SHARED];
  const index_t item = get_local_id(0), row = get_global_id(1);
  const index_t start = min(row, rows - 1) * columns, end = start + columns;
  const index_t first = start + -start % WIDTH, last = end - end % WIDTH;
  const index_t head_at = start + item * EDGE, tail_at = last + item * EDGE;

  REAL(WIDTH) held[UNROLL], sums = 0;
  edge head = read_edge(x, head_at, end), tail = read_edge(x, tail_at, end);
  EACH_HELD {
    held[step] = LOAD_ALIGNED(WIDTH, x, IS_INSIDE ? PLACE : last - WIDTH);
  }
  REAL(WIDTH) highs = FOLD(EDGE, LARGER, LARGER(head, tail));
  EACH_HELD {
    highs = LARGER(highs, held[step]);
  }
  const real top = TEAM_MAX(FOLD(WIDTH, LARGER, highs), shared);

  EACH_HELD {
    READ_NEXT_TILE(x + PLACE + columns); /* memory would be idle now */
    held[step] = EXPONENTIAL(WIDTH, held[step] - top);
    if (IS_INSIDE)
      sums += held[step];
  }
  head = edge_powers(head, top, head_at, first);
  tail = edge_powers(tail, top, tail_at, end);
  const real factor = 1 / TEAM_SUM(FOLD(WIDTH, ADD, sums) + FOLD(EDGE, ADD, head + tail), shared);

  if (row >= rows)
    return;
  write_edge(head * factor, y, head_at, first);
  EACH_HELD {
    if (IS_INSIDE)
      WRITE_OUTPUT(held[step] * factor, (global REAL(WIDTH) *)(y + PLACE));
  }
  write_edge(tail * factor, y, tail_at, end);
}
