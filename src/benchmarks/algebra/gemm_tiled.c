/* A product on a GPU, through local memory. gemm_tiled.cl describes the -D options. */
#include "benchmarks/algebra/gemm_tiled.h"

#include "benchmarks/algebra/gemm_cost_model.h"

/* Tiles are {m, n, depth, rows, columns, teams, rate, padded_bytes}, with depths for floats. They
   get their rates from rate_of. These have small blocks: */
static const gemm_tile staged_tiles[] = {{64, 64, 16, 4, 4, 1, 0, 0}, {32, 64, 16, 4, 4, 1, 0, 0},
                                         {32, 32, 16, 4, 4, 1, 0, 0}, {16, 32, 32, 2, 2, 1, 0, 0},
                                         {16, 32, 16, 4, 4, 1, 0, 0}, {8, 8, 8, 4, 4, 1, 0, 0}};

/* These give more work-items to a product that has too few tiles to fill the device. */
static const gemm_tile team_tiles[] = {
    {16, 16, 64, 4, 4, 8, 0, 0},  {16, 16, 128, 4, 4, 16, 0, 0}, {16, 32, 32, 4, 4, 4, 0, 0},
    {16, 32, 64, 4, 4, 8, 0, 0},  {24, 32, 64, 6, 4, 8, 0, 0},   {32, 32, 32, 8, 4, 4, 0, 0},
    {32, 32, 64, 4, 8, 8, 0, 0},  {40, 32, 32, 10, 4, 4, 0, 0},  {48, 32, 32, 12, 4, 4, 0, 0},
    {32, 64, 16, 4, 8, 2, 0, 0},  {64, 32, 16, 8, 4, 2, 0, 0},   {32, 64, 16, 8, 8, 4, 0, 0},
    {32, 64, 32, 8, 8, 8, 0, 0},  {64, 32, 32, 8, 8, 4, 0, 0},   {64, 48, 16, 8, 6, 2, 0, 0},
    {64, 64, 16, 8, 8, 2, 0, 0},  {64, 64, 32, 8, 8, 4, 0, 0},   {64, 80, 16, 8, 10, 2, 0, 0},
    {64, 96, 16, 8, 12, 2, 0, 0}, {64, 128, 16, 8, 8, 2, 0, 0}};

enum { MOST_SUMS = 144, MOST_STEPS = 64, MOST_CANDIDATES = 180 };

typedef struct {
  const cls_job *job;
  gpu_shape shape;
  gemm_tile tiles[MOST_CANDIDATES];
  size_t count;
} candidates;

/* SLOTS_A and SLOTS_B of gemm_tiled.cl: a tile's lines, with blocks rounded up to whole vectors. */
static uint64_t slots(uint64_t lines, uint64_t block, uint64_t local_width) {
  return lines / block * cls_round_up(block, local_width);
}

/* The local memory for two slices of each operand at their most padded, or the teams' sums. */
static uint64_t local_bytes(const cls_job *job, const gemm_tile *tile, uint64_t local_width) {
  uint64_t both =
      slots(tile->m, tile->rows, local_width) + slots(tile->n, tile->columns, local_width);
  uint64_t shares =
      tile->teams > 1 ? gemm_group_of(tile) * cls_divide_up(tile->rows, 2) * tile->columns : 0;
  return cls_max(2 * tile->depth * (both * real_bytes(job) + 32), shares * real_bytes(job));
}

/* A unit's 128 lanes over the cost of one multiply-add: itself, its share of the reads of local
   memory and of the fetches from global memory, and a penalty for groups above 128. A tie goes to
   the wider block, and then to the wider tile, which store in longer runs. */
static double rate_of(const gemm_tile *tile) {
  uint64_t reads = cls_divide_up(tile->rows, 4) + cls_divide_up(tile->columns, 4);
  uint64_t fetches = slots(tile->m, tile->rows, 4) + slots(tile->n, tile->columns, 4);
  return 128 / (1.03 + 2.5 * (double)reads / (double)(tile->rows * tile->columns) +
                9.7 * (double)fetches / (double)(tile->m * tile->n) +
                (gemm_group_of(tile) > 128 ? 0.07 : 0) + (tile->rows > tile->columns ? 1e-6 : 0));
}

/* Adds the tile to the candidates if it fits the device. */
static void offer(candidates *all, gemm_tile tile) {
  const cls_job *job = all->job;
  uint64_t most_sums = job->precision == CLS_FP64 ? 64 : MOST_SUMS;
  tile.rate = rate_of(&tile);
  if (job->precision == CLS_FP64 && tile.m * tile.n > 4096)
    tile.depth = 8 * tile.teams;
  if (job->precision == CLS_FP64 || job->precision == CLS_INT32)
    tile.rate /= 2;
  all->tiles[all->count] = tile;
  all->count +=
      gemm_group_of(&tile) <= job->device->max_group_size &&
      tile.rows * tile.columns <= (has_many_registers(job, all->shape) ? most_sums : 16) &&
      local_bytes(job, &tile, 16 / real_bytes(job)) <= job->device->local_bytes;
}

/* Offers every large block, for a group of `down` x `across` work-items. They are all about as
   fast, so the model can pick the shape that best fits the product's edges and fills the compute
   units. */
static void offer_large_blocks(candidates *all, uint64_t down, uint64_t across) {
  for (uint64_t rows = 4; rows <= 16; rows += 2) {
    for (uint64_t columns = 4; columns <= 16; columns += 2) {
      uint64_t sums = rows * columns;
      if (sums >= 24)
        offer(all, (gemm_tile){down * rows, across * columns, sums < 48 ? 16 : 8, rows, columns, 1,
                               0, 0});
    }
  }
}

static gemm_tile choose_tile(cls_job *job, const gemm_problem *p, gpu_shape shape) {
  candidates *all = cls_allocate(job, 1, sizeof *all);
  all->job = job;
  all->shape = shape;
  offer_large_blocks(all, 16, 16);
  offer_large_blocks(all, 8, 16);
  offer_large_blocks(all, 16, 8);
  for (size_t at = 0; at < CLS_LENGTH(team_tiles); at++)
    offer(all, team_tiles[at]);
  for (size_t at = 0; at < CLS_LENGTH(staged_tiles); at++)
    offer(all, staged_tiles[at]);
  /* If none fits, tiles[0] holds the last and smallest, and the case skips on the limit
     it breaks. */
  gemm_tile tile = gemm_choose_tile(job, p, all->tiles, (size_t)cls_max(1, all->count));
  uint64_t steps = cls_knob(job, "tile_k", tile.depth / tile.teams);
  tile.depth = steps * tile.teams;
  while (tile.teams > 1 && local_bytes(job, &tile, 16 / real_bytes(job)) > job->device->local_bytes)
    tile.depth = steps * (tile.teams /= 2);
  tile.teams = cls_knob(job, "teams", tile.teams);
  tile.depth = steps * tile.teams;
  if (tile.rows * tile.columns > MOST_SUMS || steps * tile.rows * tile.columns > 2048 ||
      steps > MOST_STEPS)
    cls_skip(job,
             "too large together to unroll: tile_k must be at most %d, rows x columns at most %d, "
             "and the product of all three at most 2048",
             MOST_STEPS, MOST_SUMS);
  return tile;
}

/* A large product gets its size as constants, which saves address arithmetic. Small ones do not, so
   that they can share a compiled program. */
static void define_staging(cls_job *job, const gemm_problem *p, const gemm_tile *tile) {
  cls_options(job, "-DPLAIN_HALVES");
  if ((double)p->m * (double)p->n * (double)p->k >= 1 << 26) {
    cls_define(job, "FIXED_M", p->m);
    cls_define(job, "FIXED_N", p->n);
    cls_define(job, "FIXED_K", p->k);
  }
  cls_define(job, "TEAMS", tile->teams);
  cls_define(job, "SHORT_M", p->m < tile->m);
  cls_define(job, "SHORT_N", p->n < tile->n);
  cls_define(job, "SHORT_K", p->k < tile->depth);
}

void gemm_tiled(cls_job *job, gemm_launch launch, gpu_shape shape) {
  const gemm_problem *p = &launch.p;
  gemm_tile tile = choose_tile(job, p, shape);
  uint64_t widest = 16 / real_bytes(job);
  uint64_t width = cls_min(cls_knob(job, "width", widest), widest);
  uint64_t local_width = cls_min(width, cls_power_below(cls_min(tile.rows, tile.columns)));
  uint64_t adjacent_m = gemm_aligned_width(tile.rows, local_width);
  uint64_t width_c = gemm_aligned_width(tile.columns | p->n, local_width);
  if (local_bytes(job, &tile, local_width) > job->device->local_bytes)
    cls_skip(job, "the tiles do not fit in local memory");
  gemm_split(job, &launch, gemm_choose_splits(job, p, &tile), tile.depth);
  gemm_program(job, &launch, "algebra/gemm_tiled.cl");
  gemm_use_tile(job, &launch, &tile);
  cls_define(job, "BLOCK_M", tile.rows);
  cls_define(job, "BLOCK_N", tile.columns);
  cls_define(job, "LOCAL_WIDTH", local_width);
  cls_define(job, "ADJACENT_M", adjacent_m);
  cls_define(job, "WIDTH_C", width_c);
  uint64_t width_a = gemm_aligned_width(launch.a.pitch, p->trans_a ? adjacent_m : width);
  uint64_t width_b = gemm_aligned_width(launch.b.pitch, p->trans_b ? width : width_c);
  cls_define(job, "WIDTH_A",
             launch.hooks.width_a ? cls_min(launch.hooks.width_a, tile.depth / tile.teams)
                                  : width_a);
  cls_define(job, "WIDTH_B",
             launch.hooks.width_b ? cls_min(launch.hooks.width_b, tile.depth / tile.teams)
                                  : width_b);
  define_staging(job, p, &tile);
  gemm_record(job, &launch, "gemm_tiled", gemm_group_of(&tile));
}
