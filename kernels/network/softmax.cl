/* Softmax along rows of any length, with the online algorithm. It reads x twice: for the row's
   summary, and then to write y.

   A summary is a top, which no element exceeds, and the sum of e^(x - top). Tops are rounded up to
   integers, so that a sum is rescaled rarely, and each rescaling shrinks its earlier rounding
   errors by a factor of e or more.

   A row is cut into the tiles of common/tile_walk.cl, counted from its first aligned vector. The
   head before that goes with the last, partial tile. Each team takes a part of `run` tiles. With
   three parts:

       CPU   | head | 0 | 0 | 0 | 1 | 1 | 1 | 2 | 2 | 2 |     consecutive tiles
       GPU   | head | 0 | 1 | 2 | 0 | 1 | 2 | 0 | 1 | 2 |     the teams cross the row together

   -D name     Meaning                                         Values          Knob
   UNROLL      Vectors for each work-item in a tile            A power of two  unroll
   WHOLE_ROWS  A row has one part, and one launch does it all  Defined or not  partitions
   FEW_PARTS   Otherwise, whether softmax_merge is left out    0, 1            partitions

   softmax_team.cl has the other names. */
#include "network/softmax_team.cl"

#ifdef PRECISION_FP64
#define LOWEST -DBL_MAX
#else
#define LOWEST -FLT_MAX
#endif

typedef REAL(2) summary; /* top, sum */

/* A summary's sum, rescaled to a higher top. */
INLINED real sum_under(summary part, real top) {
  return part.y * EXPONENTIAL(1, part.x - top);
}

/* Merges the summaries of a team's work-items, and gives each of them the result. */
INLINED summary merge(summary own, local real *shared) {
  const real top = team_max(own.x, shared);
  return (summary)(top, team_sum(sum_under(own, top), shared));
}

/* A team's part of a row. */
typedef struct {
  index_t head, first, end; /* the row's start, its first aligned vector, and its end */
  index_t part, parts, run;
} portion;

INLINED portion portion_of(index_t row, index_t columns, index_t part, index_t parts, index_t run) {
  const index_t head = row * columns;
  return (portion){head, head + min(-head % WIDTH, columns), head + columns, part, parts, run};
}

typedef enum { FIND_MAX, SUM_POWERS, WRITE_Y } pass_kind;

typedef struct {
  pass_kind pass;
  global const storage *x;
  global real *y;
  real top, factor;
  REAL(WIDTH) highs, sums; /* over vectors */
  real high, sum;          /* over the head and the tail */
} walk;

#include "common/tile_walk.cl"

INLINED index_t tile_start(portion own, index_t step) {
#ifdef CPU_PATH
  return own.first + (own.part * own.run + step) * TILE;
#else
  return own.first + (step * own.parts + own.part) * TILE;
#endif
}

INLINED void visit_vector(walk *state, size_t at) {
  if (state->pass == FIND_MAX) {
    state->highs = LARGER(state->highs, LOAD_ALIGNED(WIDTH, state->x, at));
    return;
  }
  const REAL(WIDTH) exponent = LOAD_INPUT(WIDTH, state->x, at) - state->top;
  if (state->pass == SUM_POWERS)
    state->sums = EXPONENTIAL_MAD(WIDTH, exponent, 1, state->sums);
  else
    WRITE_OUTPUT(EXPONENTIAL_MAD(WIDTH, exponent, state->factor, NEGATIVE_ZERO),
                 (global REAL(WIDTH) *)(state->y + at));
}

INLINED void visit_element(walk *state, index_t at) {
  if (state->pass == FIND_MAX) {
    state->high = LARGER(state->high, LOAD_ALIGNED(1, state->x, at));
    return;
  }
  const real exponent = LOAD_INPUT(1, state->x, at) - state->top;
  if (state->pass == SUM_POWERS)
    state->sum = EXPONENTIAL_MAD(1, exponent, 1, state->sum);
  else
    WRITE_OUTPUT(EXPONENTIAL_MAD(1, exponent, state->factor, NEGATIVE_ZERO), state->y + at);
}

/* One pass over a whole tile, or over the row's head and its last tile. */
INLINED void run_pass(walk *state, const pass_kind pass, portion own, index_t start,
                      const bool is_whole) {
  state->pass = pass;
  if (is_whole) {
    walk_whole_tile(state, start);
    return;
  }
  ROLLED for (index_t at = own.head + get_local_id(0); at < own.first; at += GROUP) {
    visit_element(state, at);
  }
  if (start < own.end)
    walk_last_tile(state, start, own.end);
}

/* Adds a tile to the running summary. The second pass finds it in registers or in the L1 cache. */
INLINED void summarise_tile(walk *state, portion own, index_t start, const bool is_whole) {
  state->high = state->top;
  state->highs = state->top;
  run_pass(state, FIND_MAX, own, start, is_whole);
  const real high = LARGER(state->high, FOLD(WIDTH, LARGER, state->highs));
  if (high > state->top) {
    const real rescale = EXPONENTIAL(1, state->top - ceil(high));
    state->sum *= rescale;
    state->sums *= rescale;
    state->top = ceil(high);
  }
  run_pass(state, SUM_POWERS, own, start, is_whole);
}

INLINED summary summarise(global const storage *x, portion own) {
  walk state = {.x = x, .top = LOWEST};
  ROLLED for (index_t step = 0; step < own.run; step++) {
    const index_t start = tile_start(own, step);
    if (start + TILE <= own.end)
      summarise_tile(&state, own, start, true);
    else if (start <= own.end)
      summarise_tile(&state, own, start, false);
  }
  return (summary)(state.top, state.sum + FOLD(WIDTH, ADD, state.sums));
}

/* Writes y. The row's end goes first, since it is the likeliest to be still in the cache. A CPU
   reverses only the order of the parts, and reads each of them forwards. */
INLINED void normalise(global const storage *x, global real *y, portion own, summary total) {
  walk state = {.x = x, .y = y, .top = total.x, .factor = 1 / total.y};
  own.part = own.parts - 1 - own.part;
  ROLLED for (index_t step = 0; step < own.run; step++) {
#ifdef CPU_PATH
    const index_t start = tile_start(own, step);
#else
    const index_t start = tile_start(own, own.run - 1 - step);
#endif
    if (start + TILE <= own.end)
      run_pass(&state, WRITE_Y, own, start, true);
    else if (start <= own.end)
      run_pass(&state, WRITE_Y, own, start, false);
  }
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

/* With FEW_PARTS, `summaries` are the parts', and each group merges them for itself, which is
   cheaper than a launch. Otherwise they are the rows', from softmax_merge. */
kernel void softmax_normalise(global const storage *restrict x, global const summary *summaries,
                              global real *restrict y, index_t columns, index_t run) {
  local real shared[SHARED];
  const index_t row = get_global_id(1), count = get_num_groups(0);
  const summary total = FEW_PARTS ? merge_parts(summaries, count, shared) : summaries[row];
  normalise(x, y, portion_of(row, columns, get_group_id(0), count, run), total);
}
#endif
