/* Max pooling with a large window. A team of GROUP work-items shares one window: neighbours read
   neighbouring vectors of each of its rows, and the team then reduces its maxima in local memory.
   Dimension 0 is the work-item in its team, and dimension 1 the element of y.

   src/benchmarks/image/maxpool.c sets:

   -D name    Meaning                             Values                        Knob
   WINDOW     The window's side                   WIDTH or more; used from 9
   WIDTH      Elements in a vector                1, 2, 4, 8, 16                width
   GROUP      Work-items in a team                A power of two; 1 on a CPU
   TEAMS      Teams in a work-group               The group's size / GROUP      group
   SUB_GROUP  See common/reduce.cl                A power of two up to GROUP */
#include "common/reduce.cl"

DEFINE_REDUCTION(group_max, real, max)

kernel void maxpool(global const storage *restrict x, global storage *restrict y, index_t rows,
                    index_t columns) {
  local real shared[TEAMS * GROUP];
  const index_t across = columns / WINDOW, tiles = rows / WINDOW * across;
  const index_t tile = min((index_t)get_global_id(1), tiles - 1);
  x += (tile / across * columns + tile % across) * WINDOW;
  REAL(WIDTH) best = LOAD(1, x, 0);
  _Pragma("unroll 4") for (index_t p = 0; p < WINDOW; p++) {
    /* Vectors past the window's edge are moved back inside. Repeats do not change a maximum. */
    for (uint q = 0; q < WINDOW; q += GROUP * WIDTH) {
      const uint column = min(q + (uint)get_local_id(0) * WIDTH, (uint)(WINDOW - WIDTH));
      best = max(best, LOAD(WIDTH, x, p * columns + column));
    }
  }
  const real result = group_max(FOLD(WIDTH, max, best), shared + get_local_id(1) * GROUP);
  if (get_local_id(0) == 0 && get_global_id(1) < tiles)
    STORE(1, result, y, tile);
}
