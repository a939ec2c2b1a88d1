/* The maxima of large tiles. GROUP work-items share a tile, and a group takes TEAMS tiles. */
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
    /* The last vectors overlap earlier ones, which a maximum does not mind. */
    for (uint q = 0; q < WINDOW; q += GROUP * WIDTH) {
      const uint column = min(q + (uint)get_local_id(0) * WIDTH, (uint)(WINDOW - WIDTH));
      best = max(best, LOAD(WIDTH, x, p * columns + column));
    }
  }
  const real result = group_max(FOLD(WIDTH, max, best), shared + get_local_id(1) * GROUP);
  if (get_local_id(0) == 0 && get_global_id(1) < tiles)
    STORE(1, result, y, tile);
}
