/* gemm's tuned variant: packed panels on a CPU, and tiles on a GPU. */
#include "benchmarks/algebra/gemm_tiles.h"

#include <math.h>

static uint64_t real_bytes(const cls_job *job) {
  return cls_type_bytes(cls_arithmetic_type(job->precision));
}

/* CPUs */

enum { STRIP_PADDING = 16 }; /* as in gemm_panels.cl */

static uint64_t panel_bytes(const cls_job *job, const gemm_tile *tile) {
  uint64_t panels = cls_round_up(tile->n, tile->columns) * (tile->depth + 1);
  return (panels + tile->rows * (tile->depth + STRIP_PADDING + tile->columns)) * real_bytes(job);
}

/* The sums fill three quarters of the registers, of which CPUs with 512 bits have 32. */
static gemm_tile panel_tile(cls_job *job, uint64_t width) {
  gemm_tile tile = {.m = 512, .n = 1024 / real_bytes(job), .depth = 256};
  tile.rows = cls_knob(job, "rows", 6);
  tile.columns = cls_knob(job, "columns", job->device->vector_width >= 16 ? 4 : 2) * width;
  while (panel_bytes(job, &tile) > job->device->local_bytes && tile.depth > 16)
    *(tile.n > tile.depth ? &tile.n : &tile.depth) /= 2;
  tile.m = cls_knob(job, "tile_m", tile.m);
  tile.n = cls_knob(job, "tile_n", tile.n);
  tile.depth = cls_knob(job, "tile_k", tile.depth);
  if (tile.rows * tile.columns > 32 * width || tile.depth < width)
    cls_skip(job, "a CPU takes at most 32 vectors of sums, and a tile_k of at least the width");
  else if (panel_bytes(job, &tile) > job->device->local_bytes)
    cls_skip(job, "the panels do not fit in local memory");
  return tile;
}

/* Gives the cores equal shares. Each cut of c packs an operand again, so K is cut first. */
static void share_out(cls_job *job, gemm_launch *launch, const gemm_tile *tile) {
  const gemm_problem *p = &launch->p;
  double worth_waking = 1 + (double)p->m * (double)p->n * (double)p->k / (1 << 19);
  uint64_t cores = (uint64_t)fmin(job->device->compute_units, worth_waking);
  uint64_t down = cls_divide_up(p->m, tile->m), across = cls_divide_up(p->n, tile->n);
  uint64_t splits = cls_min(cls_divide_up(cores, down * across), p->k / (4 * tile->depth));
  gemm_split(job, launch, cls_max(1, cls_min(splits, GEMM_MOST_SPLITS)), tile->depth);
  uint64_t spans = cls_divide_up(p->k, launch->span);
  while (across * down * spans % cores && across * down * spans < 8 * cores &&
         cls_max(p->m / down, p->n / across) >= 32)
    *(p->n / across > p->m / down ? &across : &down) += 1;
  launch->part_m = cls_round_up(cls_divide_up(p->m, down), tile->rows);
  launch->part_n = cls_round_up(cls_divide_up(p->n, across), tile->columns);
}

static void panels(cls_job *job) {
  gemm_launch launch = gemm_launch_of(job);
  uint64_t native = cls_power_below(cls_min(16, cls_max(4, job->device->vector_width)));
  uint64_t width = cls_knob(job, "width", native * sizeof(float) / real_bytes(job));
  gemm_tile tile = panel_tile(job, width);
  share_out(job, &launch, &tile);
  /* Halves would round the sums between one depth and the next. */
  launch.has_partials |= job->precision == CLS_FP16 && launch.p.k > tile.depth;
  cls_program(job, "algebra/gemm_panels.cl");
  cls_define(job, "WIDTH", width);
  cls_define(job, "BLOCK_a", tile.rows);
  cls_define(job, "BLOCK_b", tile.columns);
  cls_define(job, "DEPTH", tile.depth);
  cls_define(job, "PANELS", cls_divide_up(tile.n, tile.columns));
  gemm_record(job, &launch, "gemm_panels", 1);
}

/* GPUs */

/* Depths and rates are for floats. */
static const gemm_tile staged_tiles[] = {
    {128, 256, 8, 8, 16, 101}, {128, 64, 16, 8, 8, 89}, {64, 128, 16, 8, 8, 87},
    {64, 64, 16, 4, 4, 73},    {32, 64, 16, 4, 4, 68},  {32, 32, 16, 4, 4, 61},
    {16, 32, 32, 2, 2, 34},    {16, 32, 16, 4, 4, 40},  {8, 8, 8, 4, 4, 5}};

static const gemm_tile direct_tiles[] = {
    {32, 64, 4, 4, 4, 30}, {32, 32, 4, 4, 4, 28}, {16, 32, 4, 4, 4, 26}, {8, 8, 4, 4, 4, 5}};

/* Two slices of each operand, with the most padding. */
static uint64_t slice_bytes(const cls_job *job, const gemm_tile *tile) {
  return 2 * tile->depth * ((tile->m + tile->n) * real_bytes(job) + 32);
}

/* Only GPUs that tell their warp's size are known to have registers for more than 16 sums. */
static bool suits_device(const cls_job *job, const gemm_tile *tile, bool is_staged) {
  const cls_device *device = job->device;
  uint64_t most_bytes = device->sub_group_size >= 32 ? 512 : 16 * real_bytes(job);
  return gemm_group_of(tile) <= device->max_group_size &&
         tile->rows * tile->columns * real_bytes(job) <= most_bytes &&
         (!is_staged || slice_bytes(job, tile) <= device->local_bytes);
}

static gemm_tile adapted(const cls_job *job, const gemm_launch *launch, gemm_tile tile) {
  if (job->precision == CLS_FP64 && tile.m * tile.n > 4096)
    tile.depth /= 2;
  if (job->precision == CLS_FP64 || job->precision == CLS_INT32)
    tile.rate /= 2;
  /* Narrow loads need registers that the largest block does not leave. */
  if (tile.rows * tile.columns > 64 && (launch->a.pitch | launch->b.pitch) % 4)
    tile.rate *= 0.88;
  return tile;
}

static gemm_tile gpu_tile(cls_job *job, const gemm_launch *launch, bool is_staged) {
  const gemm_tile *all = is_staged ? staged_tiles : direct_tiles;
  size_t count = is_staged ? CLS_LENGTH(staged_tiles) : CLS_LENGTH(direct_tiles), kept = 0;
  gemm_tile *fitting = cls_allocate(job, count, sizeof *fitting);
  for (size_t at = 0; at < count; at++) {
    fitting[kept] = adapted(job, launch, all[at]);
    kept += suits_device(job, fitting + kept, is_staged);
  }
  /* Where none fits, the last and smallest gives the reason. */
  gemm_tile tile = gemm_choose_tile(job, &launch->p, fitting, (size_t)cls_max(1, kept));
  tile.depth = cls_knob(job, "tile_k", tile.depth);
  if (tile.rows * tile.columns > 128 || tile.depth * tile.rows * tile.columns > 2048 ||
      tile.depth > (is_staged ? 64 : 16))
    cls_skip(job, "tile_k, rows and columns are too large together to unroll");
  else if (is_staged && slice_bytes(job, &tile) > job->device->local_bytes)
    cls_skip(job, "the tiles do not fit in local memory");
  return tile;
}

static void tiles(cls_job *job) {
  gemm_launch launch = gemm_launch_of(job);
  const gemm_problem *p = &launch.p;
  bool is_staged = cls_knob(job, "staged", job->device->has_dedicated_local);
  gemm_tile tile = gpu_tile(job, &launch, is_staged);
  uint64_t width = cls_min(cls_knob(job, "width", 16 / real_bytes(job)), 16 / real_bytes(job));
  uint64_t run = cls_min(width, cls_min(tile.rows, tile.columns));
  gemm_split(job, &launch, gemm_choose_splits(job, p, &tile), tile.depth);
  cls_program(job, is_staged ? "algebra/gemm_tiled.cl" : "algebra/gemm_direct.cl");
  gemm_use_tile(job, &launch, &tile);
  cls_define(job, "BLOCK_a", tile.rows);
  cls_define(job, "BLOCK_b", tile.columns);
  cls_define(job, "DEPTH", tile.depth);
  cls_define(job, "RUN", run);
  cls_define(job, "WIDTH_a", gemm_aligned_width(launch.a.pitch, is_staged ? width : run));
  cls_define(job, "WIDTH_b", gemm_aligned_width(launch.b.pitch, is_staged ? width : run));
  cls_define(job, "WIDTH_c", gemm_aligned_width(p->n, run));
  gemm_record(job, &launch, is_staged ? "gemm_tiled" : "gemm_direct", gemm_group_of(&tile));
}

void gemm_tuned(cls_job *job) {
  if (cls_takes_cpu_path(job))
    panels(job);
  else
    tiles(job);
}
