/* The dot product of a and b.

   Of G groups, group g sums tiles g, g + G, g + 2 G and so on of tile_walk.cl into partials[g]. A
   second launch, or the group that finishes last, adds those up. A single group needs neither.

   benchmarks/common/stream.c sets tile_walk.cl's -D names, and these:

   -D name     Meaning                              Values                       Knob
   SUB_GROUP   Columns of common/reduce.cl          A power of two, up to GROUP  `sub_group`
   ONE_LAUNCH  The last group adds up the partials  Defined or not; NVIDIA only */
#include "common/reduce.cl"

#ifdef ONE_LAUNCH
#include "common/last_group.cl"
#endif

DEFINE_REDUCTION(group_sum, real, ADD)

typedef struct {
  global const storage *a, *b;
  REAL(WIDTH) vector_sum;
  real tail_sum;
} walk;

#include "common/tile_walk.cl"

/* Scalars all go into tail_sum, so that a WIDTH of 1 keeps a single sum. */
INLINED void visit_vector(walk *state, size_t at) {
  BY_WIDTH(WIDTH, state->tail_sum, state->vector_sum) +=
      LOAD_ALIGNED(WIDTH, state->a, at) * LOAD_ALIGNED(WIDTH, state->b, at);
}

INLINED void visit_element(walk *state, index_t at) {
  state->tail_sum += LOAD_ALIGNED(1, state->a, at) * LOAD_ALIGNED(1, state->b, at);
}

INLINED void sum_partials(global const real *partials, global storage *result, index_t count,
                          local real *shared) {
  real sum = 0;
  for (index_t at = get_local_id(0); at < count; at += GROUP)
    sum += partials[at];
  sum = group_sum(sum, shared);
  if (get_local_id(0) == 0)
    STORE(1, sum, result, 0);
}

kernel FIXED_GROUP(GROUP, 1) void dot_partitions(global const storage *restrict a,
                                                 global const storage *restrict b,
                                                 global real *partials, global storage *result,
                                                 index_t n, global uint *arrivals) {
  local real shared[GROUP];
  walk state = {a, b, (REAL(WIDTH))0, 0};
  const index_t stride = (index_t)get_num_groups(0) * TILE;
  for (index_t start = own_tile(); start < n; start += stride)
    walk_tile_to_read(&state, start, n);
  const real sum = group_sum(FOLD(WIDTH, ADD, state.vector_sum) + state.tail_sum, shared);
  if (get_local_id(0) == 0) {
    if (get_num_groups(0) == 1)
      STORE(1, sum, result, 0);
    else
      partials[get_group_id(0)] = sum;
  }
#ifdef ONE_LAUNCH
  local uint before;
  if (is_last_group(arrivals, &before))
    sum_partials(partials, result, get_num_groups(0), shared);
#endif
}

kernel FIXED_GROUP(GROUP, 1) void dot_finish(global const real *partials, global storage *result,
                                             index_t count) {
  local real shared[GROUP];
  sum_partials(partials, result, count, shared);
}
