/* gemm's tuned variant on a GPU: tiles of register blocks. */
#include "benchmarks/algebra/gemm_tiles.h"

/* Depths and rates are for floats. */
static const gemm_tile staged_tiles[] = {{64, 64, 16, 4, 4, 73, 0}, {32, 64, 16, 4, 4, 68, 0},
                                         {32, 32, 16, 4, 4, 61, 0}, {16, 32, 32, 2, 2, 34, 0},
                                         {16, 32, 16, 4, 4, 40, 0}, {8, 8, 8, 4, 4, 5, 0}};

static const gemm_tile direct_tiles[] = {{32, 64, 4, 4, 4, 30, 0},
                                         {32, 32, 4, 4, 4, 28, 0},
                                         {16, 32, 4, 4, 4, 26, 0},
                                         {8, 8, 4, 4, 4, 5, 0}};

enum { MOST_SUMS = 144, MOST_CANDIDATES = 160 };

typedef struct {
  const cls_job *job;
  bool is_staged;
  gemm_tile tiles[MOST_CANDIDATES];
  size_t count;
} candidates;

/* The lines of a slice in local memory, where blocks fill whole vectors. */
static uint64_t places(const gemm_tile *tile, uint64_t run) {
  return tile->m / tile->rows * cls_round_up(tile->rows, run) +
         tile->n / tile->columns * cls_round_up(tile->columns, run);
}

/* Two slices of each operand, with the most padding. */
static uint64_t slice_bytes(const cls_job *job, const gemm_tile *tile, uint64_t run) {
  return 2 * tile->depth * (places(tile, run) * real_bytes(job) + 32);
}

/* Only GPUs that tell their warp's size are known to have registers for more than 16 sums. */
static void offer(candidates *all, gemm_tile tile) {
  const cls_job *job = all->job;
  uint64_t most_sums = job->precision == CLS_FP64 ? 64 : MOST_SUMS;
  if (job->precision == CLS_FP64 && tile.m * tile.n > 4096)
    tile.depth = 8;
  if (job->precision == CLS_FP64 || job->precision == CLS_INT32)
    tile.rate /= 2;
  all->tiles[all->count] = tile;
  all->count += gemm_group_of(&tile) <= job->device->max_group_size &&
                tile.rows * tile.columns <= (job->device->sub_group_size >= 32 ? most_sums : 16) &&
                (!all->is_staged ||
                 slice_bytes(job, &tile, 16 / real_bytes(job)) <= job->device->local_bytes);
}

/* Large blocks are all about as fast, so one of their many shapes fits a product's edges, and fills
   the compute units. The rate counts reads of local memory, and fetches, for each multiply-add. A
   tie goes to the wider block, and then to the wider tile, which store in longer runs. */
static void offer_large_blocks(candidates *all, uint64_t down, uint64_t across) {
  for (uint64_t rows = 4; rows <= 16; rows += 2) {
    for (uint64_t columns = 4; columns <= 16; columns += 2) {
      uint64_t sums = rows * columns, reads = cls_divide_up(rows, 4) + cls_divide_up(columns, 4);
      gemm_tile tile = {down * rows, across * columns, sums < 48 ? 16 : 8, rows, columns, 0, 0};
      double fetches = (double)places(&tile, 4) / (double)(tile.m * tile.n);
      tile.rate = 128 / (1.03 + 2.5 * (double)reads / (double)sums + 9.7 * fetches +
                         (down * across > 128 ? 0.07 : 0) + (rows > columns ? 1e-6 : 0));
      if (sums >= 24)
        offer(all, tile);
    }
  }
}

static gemm_tile choose_tile(cls_job *job, const gemm_problem *p, bool is_staged) {
  candidates *all = cls_allocate(job, 1, sizeof *all);
  all->job = job;
  all->is_staged = is_staged;
  if (is_staged) {
    offer_large_blocks(all, 16, 16);
    offer_large_blocks(all, 8, 16);
    offer_large_blocks(all, 16, 8);
  }
  for (size_t at = 0; at < (is_staged ? CLS_LENGTH(staged_tiles) : CLS_LENGTH(direct_tiles)); at++)
    offer(all, (is_staged ? staged_tiles : direct_tiles)[at]);
  /* Where none fits, the last and smallest gives the reason. */
  gemm_tile tile = gemm_choose_tile(job, p, all->tiles, (size_t)cls_max(1, all->count));
  tile.depth = cls_knob(job, "tile_k", tile.depth);
  if (tile.rows * tile.columns > MOST_SUMS || tile.depth * tile.rows * tile.columns > 2048 ||
      tile.depth > (is_staged ? 64 : 16))
    cls_skip(job, "tile_k, rows and columns are too large together to unroll");
  return tile;
}

/* Constant sizes spare a large product the work on addresses. Small ones share programs. */
static void define_staging(cls_job *job, const gemm_problem *p, const gemm_tile *tile) {
  if ((double)p->m * (double)p->n * (double)p->k >= 1 << 26) {
    cls_define(job, "FIXED_M", p->m);
    cls_define(job, "FIXED_N", p->n);
    cls_define(job, "FIXED_K", p->k);
  }
  cls_define(job, "IS_SHORT_a", p->m < tile->m);
  cls_define(job, "IS_SHORT_b", p->n < tile->n);
  cls_define(job, "IS_SHALLOW", p->k < tile->depth);
}

void gemm_tiled(cls_job *job) {
  gemm_launch launch = gemm_launch_of(job);
  const gemm_problem *p = &launch.p;
  bool is_staged = cls_knob(job, "staged", job->device->has_dedicated_local);
  gemm_tile tile = choose_tile(job, p, is_staged);
  uint64_t widest = 16 / real_bytes(job);
  uint64_t width = cls_min(cls_knob(job, "width", widest), widest);
  uint64_t run = cls_min(width, cls_power_below(cls_min(tile.rows, tile.columns)));
  uint64_t piece_a = gemm_aligned_width(tile.rows, run), along_k = is_staged ? width : run;
  uint64_t piece_b = gemm_aligned_width(tile.columns | p->n, run);
  if (is_staged && slice_bytes(job, &tile, run) > job->device->local_bytes)
    cls_skip(job, "the tiles do not fit in local memory");
  gemm_split(job, &launch, gemm_choose_splits(job, p, &tile), tile.depth);
  cls_program(job, is_staged ? "algebra/gemm_tiled.cl" : "algebra/gemm_direct.cl");
  gemm_use_tile(job, &launch, &tile);
  cls_define(job, "BLOCK_a", tile.rows);
  cls_define(job, "BLOCK_b", tile.columns);
  cls_define(job, "DEPTH", tile.depth);
  cls_define(job, "RUN", run);
  cls_define(job, "PIECE_a", piece_a);
  cls_define(job, "PIECE_b", piece_b);
  cls_define(job, "WIDTH_a", gemm_aligned_width(launch.a.pitch, p->trans_a ? piece_a : along_k));
  cls_define(job, "WIDTH_b", gemm_aligned_width(launch.b.pitch, p->trans_b ? along_k : piece_b));
  if (is_staged)
    define_staging(job, p, &tile);
  gemm_record(job, &launch, is_staged ? "gemm_tiled" : "gemm_direct", gemm_group_of(&tile));
}
