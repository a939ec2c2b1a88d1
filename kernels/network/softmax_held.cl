/* Softmax along rows short enough for a team to hold: in registers on a GPU, and in the L1 or L2
   cache on a CPU. Each element is read once, and its exponential is computed once.

   A row is an unaligned head, one or more aligned vectors, and a tail. With GROUP 4, the vectors go
   to work-items like this, and each work-item also takes EDGE elements of the head and of the tail:

       start   first                                           last    end
       | head  | 0 | 1 | 2 | 3 | 0 | 1 | 2 | 3 | 0 | 1 | 2 | 3 | tail  |
                 step 0          step 1          step 2

   A load that would pass the row's end reads the row's last values again. That does not change the
   maximum, and they are left out of the sum.

   -D name  Meaning                                  Values
   UNROLL   Vectors that a work-item holds           The row's vectors / GROUP, rounded up. If
                                                     GROUP is 1, that or more
   EDGE     Its elements of the head, and the tail   WIDTH / GROUP, rounded up

   softmax_team.cl has the other names. */
#include "common/lanes.cl"
#include "network/softmax_team.cl"

/* A team's loops are fully unrolled, so that its vectors stay in registers. A lone work-item loops
   over just the vectors that its row has. */
#if GROUP > 1
#define UNROLLED_STEPS UNROLLED
typedef index_t step_t;
#else
#define UNROLLED_STEPS _Pragma("unroll 2")
typedef size_t step_t;
#endif

/* The offset of a work-item's vector at a step. `own` is that of its first. */
INLINED size_t offset_at(index_t own, step_t step) {
  return (size_t)own + step * GROUP * WIDTH;
}

/* Only a team's last step can be past the row's aligned vectors. */
INLINED bool is_inside(index_t own, step_t step, index_t last) {
  return GROUP == 1 || step < UNROLL - 1 || offset_at(own, step) < last;
}

/* A work-item's elements of the head, or of the tail. */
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

/* e^(values - top) in the lanes that lie before `to`, and zero in the others. */
INLINED edge edge_powers(edge values, real top, index_t from, index_t to) {
  if (from >= to)
    return 0;
  return LANE_NUMBERS(EDGE) < (real)(to - from) ? EXPONENTIAL(EDGE, values - top) : (edge)0;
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
  /* A team past the last row repeats that row without storing, so that it reaches the barriers. */
  const index_t item = get_local_id(0), row = get_global_id(1);
  const index_t start = min(row, rows - 1) * columns, end = start + columns;
  const index_t first = start + -start % WIDTH, last = end - end % WIDTH;
  const index_t head_at = start + item * EDGE, tail_at = last + item * EDGE;
  const index_t own = first + item * WIDTH;
  const step_t steps = GROUP > 1 ? UNROLL : (last - first) / WIDTH;

  REAL(WIDTH) held[UNROLL], sums = 0;
  edge head = read_edge(x, head_at, end), tail = read_edge(x, tail_at, end);
  UNROLLED_STEPS for (step_t step = 0; step < steps; step++) {
    const size_t at = is_inside(own, step, last) ? offset_at(own, step) : last - WIDTH;
    held[step] = LOAD_ALIGNED(WIDTH, x, at);
  }
  REAL(WIDTH) highs = FOLD(EDGE, LARGER, LARGER(head, tail));
  UNROLLED_STEPS for (step_t step = 0; step < steps; step++) {
    highs = LARGER(highs, held[step]);
  }
  const real top = team_max(FOLD(WIDTH, LARGER, highs), shared);

  UNROLLED_STEPS for (step_t step = 0; step < steps; step++) {
    /* This loop needs no memory, so it prefetches the next row. */
    READ_NEXT_TILE(x + offset_at(own, step) + columns);
    held[step] = EXPONENTIAL(WIDTH, held[step] - top);
    if (is_inside(own, step, last))
      sums += held[step];
  }
  head = edge_powers(head, top, head_at, first);
  tail = edge_powers(tail, top, tail_at, end);
  const real factor = 1 / team_sum(FOLD(WIDTH, ADD, sums) + FOLD(EDGE, ADD, head + tail), shared);

  if (row >= rows)
    return;
  write_edge(head * factor, y, head_at, first);
  UNROLLED_STEPS for (step_t step = 0; step < steps; step++) {
    if (is_inside(own, step, last))
      WRITE_OUTPUT(held[step] * factor, (global REAL(WIDTH) *)(y + offset_at(own, step)));
  }
  write_edge(tail * factor, y, tail_at, end);
}
