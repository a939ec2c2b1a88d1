/* What qgemm_thin.cl and qgemm_mma.cl share. Each computes y = x times the transposed weights,
   straight from the packed weights, which a product with few rows has to read only once.

   A group computes a *tile* of y. Where tiles are too few to fill a GPU, a *team* shares each sum:
   its members take the blocks along K by turns, and add up their sums through local memory.

                   TILE_N
                 +--------+
                 |member 0|  block 0
       weights   |member 1|  block 1
                 |member 0|  block 2
                 +--------+
          TILE_M |  tile  |  y

   Their arguments are x, the packed weights, y, and the sizes m, n and k.
   src/benchmarks/language/qgemm_tuned.c sets these:

   -D name  Knob    Meaning, and legal values
   TILE_M           Rows of a tile: see each kernel
   TILE_N   tile_n  Its columns: a power of two
   TEAM     team    Members of a team: a power of two
   GROUP            Work-items in a group */
#ifndef QGEMM_TEAM_CL
#define QGEMM_TEAM_CL

#include "language/qgemm_packed.cl"

typedef struct {
  index_t row, column;
} corner;

/* Tiles are numbered down the columns, so that groups that run together read the same weights. */
static INLINED corner tile_corner(index_t m) {
  const index_t down = (m + TILE_M - 1) / TILE_M, tile = get_group_id(0);
  const corner first = {tile % down * TILE_M, tile / down * TILE_N};
  return first;
}

enum { TEAM_SUMS = TEAM * TILE_M * TILE_N };

/* Where a member leaves its sum for a row and column of the tile. */
static INLINED uint sum_index(uint member, uint row, uint column) {
  return (member * TILE_M + row) * TILE_N + column;
}

/* Adds up the members' sums, and stores the tile. Every work-item must call this. */
static INLINED void store_tile(local const real *sums, global storage *y, corner tile, index_t m,
                               index_t n) {
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint at = get_local_id(0); at < TILE_M * TILE_N; at += GROUP) {
    const uint row = at / TILE_N, column = at % TILE_N;
    real sum = 0;
    UNROLLED for (uint member = 0; member < TEAM; member++) {
      sum += sums[sum_index(member, row, column)];
    }
    if (tile.row + row < m && tile.column + column < n)
      STORE(1, sum, y, (tile.row + row) * n + tile.column + column);
  }
}

#endif
