/* The maxima of large tiles. GROUP work-items share a tile, and a group takes TEAMS tiles. */
#include "common/reduce.cl"

DEFINE_REDUCTION(group_max, real, max)

kernel void maxpool(global const storage *restrict x, global storage *restrict y, index_t rows,
                    index_t columns, index_t window) {
  local real shared[TEAMS * GROUP];
  const index_t across = columns / window, tiles = rows / window * across;
  const index_t tile = min((index_t)get_global_id(1), tiles - 1);
  x += (tile / across * columns + tile % across) * window;
  REAL(WIDTH) best = LOAD(1, x, 0);
  for (index_t q = get_local_id(0) * WIDTH; q < window; q += GROUP * WIDTH) {
    /* The last vector overlaps the one before it, which a maximum does not mind. */
    global const storage *top = x + min(q, window - WIDTH);
    _Pragma("unroll 4") for (index_t p = 0; p < window; p++) best =
        max(best, LOAD(WIDTH, top, p * columns));
  }
  const real result = group_max(FOLD(WIDTH, max, best), shared + get_local_id(1) * GROUP);
  if (get_local_id(0) == 0 && get_global_id(1) < tiles)
    STORE(1, result, y, tile);
}
