/* The runner's own kernels. */
#include "common/types.cl"

/* Takes a time in proportion to `loops`. */
kernel void spin(global uint *state, uint loops) {
  uint value = *state;
  for (uint loop = 0; loop < loops; loop++)
    value = rotate(value, 7U) * 2654435761U + loop;
  *state = value;
}

/* Displaces the cache's contents. It only reads, as dirty lines would be written back at the
   measured kernel's expense; the store never happens, but the compiler cannot know. */
kernel void evict(global uint4 *filler, index_t run) {
  const index_t first = get_global_id(0) * run;
  uint4 seen = 0;
  for (index_t at = first; at < first + run; at++)
    seen |= filler[at];
  if ((seen.x | seen.y | seen.z | seen.w) == 0)
    filler[first] = 1;
}
