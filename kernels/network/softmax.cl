/* Softmax along rows, which reads x twice: for a row's summary, then for y.

   A summary is a top, which no element exceeds, and the sum of e^(x - top). Tops are whole numbers,
   so that a sum is rescaled rarely, and its roundings fade by a factor of e each time. */
#include "common/stream.cl"
#include "network/softmax_team.cl"

#ifdef PRECISION_FP64
#define LOWEST -DBL_MAX
#else
#define LOWEST -FLT_MAX
#endif

typedef REAL(2) summary; /* top, sum */

INLINED real sum_under(summary part, real top) {
  return part.y * EXPONENTIAL(1, part.x - top);
}

/* The team's summary, for each of its work-items. */
INLINED summary merge(summary own, local real *shared) {
  const real top = TEAM_MAX(own.x, shared);
  return (summary)(top, TEAM_SUM(sum_under(own, top), shared));
}

/* A team's part of a row is `run` tiles. They count from the row's first aligned vector, and the
   elements before that go with the last, unfinished tile. */
typedef struct {
  index_t head, first, end, part, parts, run;
} portion;

INLINED portion portion_of(index_t row, index_t columns, index_t part, index_t parts, index_t run) {
  const index_t head = row * columns;
  return (portion){head, head + min(-head % WIDTH, columns), head + columns, part, parts, run};
}

/* A CPU's tiles follow each other. A GPU's teams take turns, and so cross the row together. */
#ifdef CPU_PATH
#define NTH_TILE(own, step) (own.part * own.run + (step))
#else
#define NTH_TILE(own, step) ((step)*own.parts + own.part)
#endif

#define RAISE(n, i)                                                                                \
  BY_WIDTH(n, high, highs) = LARGER(BY_WIDTH(n, high, highs), LOAD_ALIGNED(n, x, i))
#define ADD_UP(n, i)                                                                               \
  BY_WIDTH(n, sum, sums) = EXPONENTIAL_MAD(n, LOAD_INPUT(n, x, i) - top, 1, BY_WIDTH(n, sum, sums))

/* Takes in the elements that WALK(STEP) visits. The second walk finds them in registers or in the
   first cache. */
#define ABSORB(WALK)                                                                               \
  do {                                                                                             \
    real high = top;                                                                               \
    REAL(WIDTH) highs = top;                                                                       \
    WALK(RAISE);                                                                                   \
    high = LARGER(high, FOLD(WIDTH, LARGER, highs));                                               \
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

/* Calls TAKE(walk) for each of the team's tiles, where `tile` is the one for a `step`. */
#define EACH_TILE(tile, TAKE)                                                                      \
  ROLLED for (index_t step = 0; step < own.run; step++) {                                          \
    const index_t start = own.first + (tile)*TILE;                                                 \
    if (start + TILE <= own.end)                                                                   \
      TAKE(WALK_WHOLE);                                                                            \
    else if (start <= own.end)                                                                     \
      TAKE(WALK_ENDS);                                                                             \
  }

INLINED summary summarise(global const storage *x, portion own) {
  real top = LOWEST, sum = 0;
  REAL(WIDTH) sums = 0;
  EACH_TILE(NTH_TILE(own, step), ABSORB)
  return (summary)(top, sum + FOLD(WIDTH, ADD, sums));
}

#define SCALE(n, i)                                                                                \
  WRITE_OUTPUT(EXPONENTIAL_MAD(n, LOAD_INPUT(n, x, i) - total.x, factor, NOTHING),                 \
               (global REAL(n) *)(y + (i)))

#define SCALE_ALL(WALK) WALK(SCALE)

/* The last tiles go first, since they are the likeliest to be still in the cache. */
INLINED void normalise(global const storage *x, global real *y, portion own, summary total) {
  const real factor = 1 / total.y;
  own.part = own.parts - 1 - own.part;
#ifdef CPU_PATH
  EACH_TILE(NTH_TILE(own, step), SCALE_ALL)
#else
  EACH_TILE(NTH_TILE(own, own.run - 1 - step), SCALE_ALL)
#endif
}

#ifdef WHOLE_ROWS
kernel void softmax_rows(global const storage *restrict x, global real *restrict y, index_t rows,
                         index_t columns, index_t run) {
  local real shared[SHARED];
  const index_t row = get_global_id(1);
  const portion own = portion_of(row, columns, 0, 1, row < rows ? run : 0);
  normalise(x, y, own, merge(summarise(x, own), shared));
}
#else
/* Rows that are too few or too long for a team each are split into parts, with TEAMS at 1. */

kernel void softmax_summarise(global const storage *restrict x, global summary *parts,
                              index_t columns, index_t run) {
  local real shared[SHARED];
  const index_t row = get_global_id(1), part = get_group_id(0);
  const portion own = portion_of(row, columns, part, get_num_groups(0), run);
  const summary found = merge(summarise(x, own), shared);
  if (get_local_id(0) == 0)
    parts[row * get_num_groups(0) + part] = found;
}

INLINED summary merge_parts(global const summary *parts, index_t count, local real *shared) {
  parts += get_global_id(1) * count;
  summary own = (summary)(LOWEST, 0);
  ROLLED for (index_t at = get_local_id(0); at < count; at += GROUP) {
    own.x = LARGER(own.x, parts[at].x);
  }
  ROLLED for (index_t at = get_local_id(0); at < count; at += GROUP) {
    own.y += sum_under(parts[at], own.x);
  }
  return merge(own, shared);
}

kernel void softmax_merge(global const summary *parts, global summary *totals, index_t count) {
  local real shared[SHARED];
  const summary total = merge_parts(parts, count, shared);
  if (get_local_id(0) == 0)
    totals[get_global_id(1)] = total;
}

/* With FEW_PARTS, each group merges them for itself, which is cheaper than a launch. */
kernel void softmax_normalise(global const storage *restrict x, global const summary *summaries,
                              global real *restrict y, index_t columns, index_t run) {
  local real shared[SHARED];
  const index_t row = get_global_id(1), count = get_num_groups(0);
  const summary total = FEW_PARTS ? merge_parts(summaries, count, shared) : summaries[row];
  normalise(x, y, portion_of(row, columns, get_group_id(0), count, run), total);
}
#endif
