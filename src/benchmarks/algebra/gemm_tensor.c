/* gemm's tensor variant: NVIDIA's matrix units, where a trial build finds them. */
#include "benchmarks/algebra/gemm_tensor.h"

#include "benchmarks/algebra/gemm_cost_model.h"
#include "benchmarks/algebra/gemm_units.h"
#include "benchmarks/algebra/gemm_wgmma.h"

#include <inttypes.h>
#include <stdio.h>

/* {m, n, depth, rows, columns, teams, rate, padded_bytes}; gemm_cost_model.c says where rates come
   from. A warp's lanes form 8 rows of 4, so its block is 8 x rows by 4 x columns. */
static const gemm_tile half_tiles[] = {
    {128, 256, 64, 8, 16, 1, 1040, 0}, {128, 128, 64, 8, 16, 1, 980, 0},
    {128, 192, 64, 8, 12, 1, 990, 0},  {192, 192, 64, 12, 12, 1, 930, 0},
    {64, 128, 64, 8, 8, 1, 800, 0},    {64, 64, 64, 4, 8, 1, 620, 0},
    {64, 64, 64, 2, 8, 1, 560, 0}};
static const gemm_tile double_tiles[] = {{128, 128, 16, 8, 8, 1, 124, 0},
                                         {128, 64, 16, 4, 8, 1, 116, 0},
                                         {64, 64, 16, 4, 8, 1, 110, 0},
                                         {32, 32, 16, 2, 4, 1, 60, 0}};

enum { SLICE_ROW_BYTES = 128, MOST_SUMS = 144 };

static bool has_units(cls_job *job, const char *options) {
  return cls_builds(job, "algebra/gemm_mma_trial.cl", options);
}

/* gemm_tensor.cl uses the same local memory for its ring of stages, and then for a band of sums. */
static uint64_t local_bytes(const cls_job *job, const gemm_tile *tile, uint64_t stages) {
  uint64_t band = 2 * tile->m / tile->rows * (tile->n + 8) * real_bytes(job);
  return cls_max(band, stages * (tile->m + tile->n) * SLICE_ROW_BYTES);
}

/* The most stages that fit, up to `wanted`. NVIDIA's driver reports less local memory than a kernel
   can have, so past that figure a trial build decides. */
static uint64_t most_stages(cls_job *job, const char *options, const gemm_tile *tile,
                            uint64_t wanted) {
  for (; wanted >= 2; wanted--) {
    uint64_t bytes = local_bytes(job, tile, wanted);
    char all[64];
    snprintf(all, sizeof all, "%s -DLOCAL_BYTES=%" PRIu64, options, bytes);
    if (bytes <= job->device->local_bytes || has_units(job, all))
      break;
  }
  return wanted;
}

static uint64_t chunk_of(const cls_job *job) {
  return CHUNK_BYTES / cls_type_bytes(job->precision);
}

/* The time that narrow copies of the operand add, as a fraction of the time with whole chunks. The
   factors are empirical, like the rates. */
static double slowdown(const cls_job *job, const gemm_operand *operand) {
  double width = (double)gemm_aligned_width(operand->pitch, chunk_of(job));
  return width < (double)chunk_of(job) ? (job->precision == CLS_FP16 ? 1.1 : 0.07) / width : 0;
}

/* Each tile competes twice: on padded copies, and on the operands as they are. Narrow copies of
   halves need registers that the larger blocks do not leave. */
static gemm_tile choose_tile(cls_job *job, const gemm_launch *launch) {
  bool is_half = job->precision == CLS_FP16;
  const gemm_tile *all = is_half ? half_tiles : double_tiles;
  size_t count = is_half ? CLS_LENGTH(half_tiles) : CLS_LENGTH(double_tiles), kept = 0;
  gemm_tile *candidates = cls_allocate(job, 2 * count, sizeof *candidates);
  for (const gemm_tile *each = all; each < all + count; each++) {
    candidates[kept] = candidates[kept + 1] = *each;
    candidates[kept++].padded_bytes = gemm_unaligned_bytes(job, launch, CHUNK_BYTES);
    candidates[kept].rate /= 1 + slowdown(job, &launch->a) + slowdown(job, &launch->b);
    kept += each->rows * each->columns <= 64;
  }
  return gemm_choose_tile(job, &launch->p, candidates, kept);
}

/* A warp's block holds whole fragments, and the work-items share a slice's chunks equally. */
static bool suits_units(const gemm_tile *tile) {
  uint64_t group = gemm_group_of(tile);
  return tile->rows % 2 == 0 && tile->columns % 4 == 0 && tile->rows * tile->columns <= MOST_SUMS &&
         tile->m >= 8 * tile->rows && tile->n >= 4 * tile->columns && tile->m % tile->depth == 0 &&
         tile->n % tile->depth == 0 && 8 * tile->m % group == 0 && 8 * tile->n % group == 0;
}

static void record(cls_job *job, const char *options) {
  gemm_launch launch = gemm_launch_of(job);
  gemm_tile tile = choose_tile(job, &launch);
  if (!suits_units(&tile)) {
    cls_skip(
        job,
        "the matrix units need even rows, columns in fours, at most %d sums, tile_m of 8 x rows or "
        "more, tile_n of 4 x columns or more, and sides that whole slices and loads divide",
        MOST_SUMS);
    return;
  }
  uint64_t stages = cls_knob(job, "stages", cls_max(2, most_stages(job, options, &tile, 3)));
  if (most_stages(job, options, &tile, stages) < stages)
    cls_skip(job, "the stages do not fit in local memory");
  gemm_split_for_units(job, &launch, gemm_choose_splits(job, &launch.p, &tile), tile.depth);
  cls_program(job, "algebra/gemm_tensor.cl");
  cls_options(job, "%s", options);
  gemm_use_tile(job, &launch, &tile);
  cls_define(job, "BLOCK_M", 8 * tile.rows);
  cls_define(job, "BLOCK_N", 4 * tile.columns);
  cls_define(job, "STAGES", stages);
  cls_define(job, "LOCAL_BYTES", local_bytes(job, &tile, stages));
  if (cls_knob(job, "padded", tile.padded_bytes > 0))
    gemm_align_rows(job, &launch, CHUNK_BYTES);
  cls_define(job, "WIDTH_A", gemm_aligned_width(launch.a.pitch, chunk_of(job)));
  cls_define(job, "WIDTH_B", gemm_aligned_width(launch.b.pitch, chunk_of(job)));
  cls_define(job, "WIDTH_C", gemm_aligned_width(launch.p.n, CHUNK_BYTES / real_bytes(job)));
  gemm_record(job, &launch, "gemm_tensor", gemm_group_of(&tile));
}

void gemm_tensor(cls_job *job) {
  if (job->precision != CLS_FP16 && job->precision != CLS_FP64)
    cls_skip(job, "matrix units take fp16 and fp64; for fp32 they would drop to tf32");
  else if (gemm_takes_wgmma(job))
    gemm_wgmma(job);
  else if (job->device->sub_group_size == 32 && has_units(job, "-DSMALL_MMA=0"))
    record(job, "-DSMALL_MMA=0");
  else if (job->device->sub_group_size == 32 && has_units(job, "-DSMALL_MMA=1"))
    record(job, "-DSMALL_MMA=1");
  else
    cls_skip(job, "the device has no matrix units that inline PTX reaches");
}
