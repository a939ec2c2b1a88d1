/* Softmax along rows, which reads x twice: for a row's summary, then for y.

   GROUP work-items share a row or a part of one, and a group takes TEAMS rows. A summary is a top,
   which no element exceeds, and the sum of e^(x - top). Tops are whole numbers, so that a sum is
   rescaled rarely, and its roundings fade by a factor of e each time. y is of type `real`. */
#include "common/reduce.cl"
#include "common/stream.cl"
#include "network/exponential.cl"

#ifdef PRECISION_FP64
#define LOWEST -DBL_MAX
#else
#define LOWEST -FLT_MAX
#endif

DEFINE_REDUCTION_FOR_ALL(group_max, real, max)
DEFINE_REDUCTION_FOR_ALL(group_sum, real, ADD)

#define SHARED (2 * TEAMS * GROUP) /* for the two reductions of a merge */

typedef REAL(2) summary; /* top, sum */

INLINED real sum_under(summary part, real top) {
  return part.y * EXPONENTIAL(1, part.x - top);
}

/* The team's summary, for each of its work-items. */
INLINED summary merge(summary own, local real *shared) {
  shared += get_local_id(1) * GROUP;
  const real top = group_max(own.x, shared);
  return (summary)(top, group_sum(sum_under(own, top), shared + TEAMS * GROUP));
}

/* A team's part of a row: `run` tiles, counted from the row's first aligned vector. The elements
   before that go to part 0. */
typedef struct {
  index_t head, first, end;
} portion;

INLINED portion portion_of(index_t row, index_t part, index_t run, index_t rows, index_t columns) {
  const index_t start = row * columns, head = min(-start % WIDTH, columns);
  const index_t first = head + part * run * TILE;
  portion found = {start + (part ? first : 0), start + first,
                   start + min(first + run * TILE, columns)};
  if (row >= rows)
    found.head = found.first = found.end = 0;
  return found;
}

#define RAISE(n, i) BY_WIDTH(n, high, highs) = max(BY_WIDTH(n, high, highs), LOAD_INPUT(n, x, i))
#define ADD_UP(n, i) BY_WIDTH(n, sum, sums) += EXPONENTIAL(n, LOAD_ALIGNED(n, x, i) - top)

/* Takes in the elements that WALK(STEP) visits. The second walk finds them in registers or in the
   first cache. */
#define ABSORB(WALK)                                                                               \
  do {                                                                                             \
    real high = top;                                                                               \
    REAL(WIDTH) highs = top;                                                                       \
    WALK(RAISE);                                                                                   \
    high = max(high, FOLD(WIDTH, max, highs));                                                     \
    if (high > top) {                                                                              \
      const real fade = EXPONENTIAL(1, top - ceil(high));                                          \
      sum *= fade;                                                                                 \
      sums *= fade;                                                                                \
      top = ceil(high);                                                                            \
    }                                                                                              \
    WALK(ADD_UP);                                                                                  \
  } while (0)

#define WALK_WHOLE(STEP) STREAM_WHOLE_TILE(start, STEP)
#define WALK_ENDS(STEP)                                                                            \
  do {                                                                                             \
    ROLLED for (index_t at = own.head + get_local_id(0); at < own.first; at += GROUP) {            \
      STEP(1, at);                                                                                 \
    }                                                                                              \
    if (start < own.end)                                                                           \
      STREAM_LAST_TILE(start, own.end, STEP);                                                      \
  } while (0)

INLINED summary summarise(global const storage *x, portion own) {
  real top = LOWEST, sum = 0;
  REAL(WIDTH) sums = 0;
  index_t start = own.first;
  ROLLED for (; start + TILE <= own.end; start += TILE) {
    ABSORB(WALK_WHOLE);
  }
  ABSORB(WALK_ENDS);
  return (summary)(top, sum + FOLD(WIDTH, ADD, sums));
}

#define SCALE(n, i)                                                                                \
  WRITE_OUTPUT(EXPONENTIAL(n, LOAD_INPUT(n, x, i) - total.x) * factor, (global REAL(n) *)(y + (i)))

INLINED void normalise(global const storage *x, global real *y, portion own, summary total) {
  const real factor = 1 / total.y;
  index_t start = own.first;
  ROLLED for (; start + TILE <= own.end; start += TILE) {
    WALK_WHOLE(SCALE);
  }
  WALK_ENDS(SCALE);
}

#ifdef WHOLE_ROWS
kernel void softmax_rows(global const storage *restrict x, global real *restrict y, index_t rows,
                         index_t columns, index_t run) {
  local real shared[SHARED];
  const portion own = portion_of(get_global_id(1), 0, run, rows, columns);
  normalise(x, y, own, merge(summarise(x, own), shared));
}
#else
/* Rows that are too few or too long for a team each are split into parts, with TEAMS at 1. */

kernel void softmax_summarise(global const storage *restrict x, global summary *parts,
                              index_t columns, index_t run) {
  local real shared[SHARED];
  const index_t row = get_global_id(1), part = get_group_id(0);
  const summary found = merge(summarise(x, portion_of(row, part, run, row + 1, columns)), shared);
  if (get_local_id(0) == 0)
    parts[row * get_num_groups(0) + part] = found;
}

INLINED summary merge_parts(global const summary *parts, index_t count, local real *shared) {
  parts += get_global_id(1) * count;
  summary own = (summary)(LOWEST, 0);
  for (index_t at = get_local_id(0); at < count; at += GROUP)
    own.x = max(own.x, parts[at].x);
  for (index_t at = get_local_id(0); at < count; at += GROUP)
    own.y += sum_under(parts[at], own.x);
  return merge(own, shared);
}

kernel void softmax_merge(global const summary *parts, global summary *totals, index_t count) {
  local real shared[SHARED];
  const summary total = merge_parts(parts, count, shared);
  if (get_local_id(0) == 0)
    totals[get_global_id(1)] = total;
}

/* With FEW_PARTS, each group merges them for itself, which is cheaper than a launch. The last part
   goes first, since it is the likeliest to be still in the cache. */
kernel void softmax_normalise(global const storage *restrict x, global const summary *summaries,
                              global real *restrict y, index_t columns, index_t run) {
  local real shared[SHARED];
  const index_t row = get_global_id(1), count = get_num_groups(0);
  const summary total = FEW_PARTS ? merge_parts(summaries, count, shared) : summaries[row];
  normalise(x, y, portion_of(row, count - 1 - get_group_id(0), run, row + 1, columns), total);
}
#endif
