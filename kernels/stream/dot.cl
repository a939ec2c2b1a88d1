/* The sum of a b. Each group sums a partition; the last group, or a second launch, sums those. */
#include "common/reduce.cl"
#include "common/stream.cl"

#ifdef ONE_LAUNCH
#include "common/last_group.cl"
#endif

DEFINE_REDUCTION(group_sum, real, ADD)

INLINED void finish(global const real *partials, global storage *result, index_t count,
                    local real *shared) {
  real sum = 0;
  for (index_t at = get_local_id(0); at < count; at += GROUP)
    sum += partials[at];
  sum = group_sum(sum, shared);
  if (get_local_id(0) == 0)
    STORE(1, sum, result, 0);
}

#define ACCUMULATE(n, i) BY_WIDTH(n, rest, lanes) += LOAD_ALIGNED(n, a, i) * LOAD_ALIGNED(n, b, i)

kernel FIXED_GROUP(GROUP, 1) void dot_partitions(global const storage *restrict a,
                                                 global const storage *restrict b,
                                                 global real *partials, global storage *result,
                                                 index_t n, global uint *arrivals) {
  local real shared[GROUP];
  REAL(WIDTH) lanes = 0;
  real rest = 0;
  const index_t stride = (index_t)get_num_groups(0) * TILE;
  for (index_t start = (index_t)get_group_id(0) * TILE; start < n; start += stride)
    READ_TILE(start, n, ACCUMULATE);
  const real sum = group_sum(FOLD(WIDTH, ADD, lanes) + rest, shared);
  if (get_local_id(0) == 0) {
    if (get_num_groups(0) == 1)
      STORE(1, sum, result, 0);
    else
      partials[get_group_id(0)] = sum;
  }
#ifdef ONE_LAUNCH
  local uint before;
  if (is_last_group(arrivals, &before))
    finish(partials, result, get_num_groups(0), shared);
#endif
}

kernel FIXED_GROUP(GROUP, 1) void dot_finish(global const real *partials, global storage *result,
                                             index_t count) {
  local real shared[GROUP];
  finish(partials, result, count, shared);
}
