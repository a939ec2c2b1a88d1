/* gemm's tensor variant: NVIDIA's matrix units, where a trial build finds them. */
#include "benchmarks/algebra/gemm_tiles.h"

#include <inttypes.h>
#include <stdio.h>

/* A warp's lanes form 8 rows of 4, so its block is 8 x rows by 4 x columns. */
static const gemm_tile half_tiles[] = {{128, 256, 64, 8, 16, 1150},
                                       {128, 128, 64, 8, 16, 1100},
                                       {128, 64, 64, 8, 8, 800},
                                       {64, 64, 64, 4, 8, 600}};
static const gemm_tile double_tiles[] = {
    {128, 64, 16, 8, 8, 115}, {64, 64, 16, 4, 8, 105}, {32, 32, 16, 2, 4, 60}};

enum {
  CHUNK_BYTES = 16,
  SLICE_ROW_BYTES = 128,
  /* The units cut their sums short where they should round, an error that outgrows the bound. */
  LONGEST_HALF_SPAN = 8192
};

static bool has_units(cls_job *job, const char *options) {
  return cls_builds(job, "algebra/gemm_mma_trial.cl", options);
}

/* The driver reports less local memory than a kernel can have, and its compiler knows the truth. */
static uint64_t most_stages(cls_job *job, const char *options, const gemm_tile *tile,
                            uint64_t wanted) {
  for (; wanted >= 2; wanted--) {
    uint64_t bytes = wanted * (tile->m + tile->n) * SLICE_ROW_BYTES;
    char all[64];
    snprintf(all, sizeof all, "%s -DLOCAL_BYTES=%" PRIu64, options, bytes);
    if (bytes <= job->device->local_bytes || has_units(job, all))
      break;
  }
  return wanted;
}

static void align_rows(cls_job *job, gemm_operand *operand, const char *copy) {
  uint64_t chunk = CHUNK_BYTES / cls_type_bytes(job->precision);
  uint64_t pitch = cls_round_up(operand->pitch, chunk);
  if (pitch == operand->pitch)
    return;
  cls_declare(job, .name = copy, .role = CLS_SCRATCH, .shape = {operand->rows, pitch});
  cls_launch(job, "gemm_align", cls_range_1d(operand->rows * pitch / chunk, 128),
             cls_arg_buffer(operand->buffer), cls_arg_buffer(copy), cls_arg_index(operand->rows),
             cls_arg_index(operand->pitch), cls_arg_index(pitch));
  *operand = (gemm_operand){copy, operand->rows, pitch};
}

static void record(cls_job *job, const char *options) {
  gemm_launch launch = gemm_launch_of(job);
  const gemm_problem *p = &launch.p;
  bool is_half = job->precision == CLS_FP16;
  gemm_tile tile = is_half ? gemm_choose_tile(job, p, half_tiles, CLS_LENGTH(half_tiles))
                           : gemm_choose_tile(job, p, double_tiles, CLS_LENGTH(double_tiles));
  uint64_t stages = cls_knob(job, "stages", most_stages(job, options, &tile, 3));
  if (tile.rows < 2 || tile.columns < 4 || tile.m < cls_max(8 * tile.rows, tile.depth) ||
      tile.n < cls_max(4 * tile.columns, tile.depth) || tile.rows * tile.columns > 128)
    cls_skip(job, "the tile and the block do not suit the matrix units");
  else if (stages < 2 || most_stages(job, options, &tile, stages) < stages)
    cls_skip(job, "the stages do not fit in local memory");
  uint64_t fewest = is_half ? cls_divide_up(p->k, LONGEST_HALF_SPAN) : 1;
  gemm_split(job, &launch, cls_max(fewest, gemm_choose_splits(job, p, &tile)), tile.depth);
  launch.part_m = tile.m;
  launch.part_n = tile.n;
  cls_program(job, "algebra/gemm_tensor.cl");
  cls_options(job, "%s", options);
  cls_define(job, "TILE_a", tile.m);
  cls_define(job, "TILE_b", tile.n);
  cls_define(job, "BLOCK_a", 8 * tile.rows);
  cls_define(job, "BLOCK_b", 4 * tile.columns);
  cls_define(job, "STAGES", stages);
  cls_define(job, "WIDTH_c", gemm_aligned_width(p->n, 2));
  align_rows(job, &launch.a, "a_aligned");
  align_rows(job, &launch.b, "b_aligned");
  gemm_record(job, &launch, "gemm_tensor", gemm_group_of(&tile));
}

void gemm_tensor(cls_job *job) {
  if (job->precision != CLS_FP16 && job->precision != CLS_FP64)
    cls_skip(job, "matrix units take fp16 and fp64; for fp32 they would drop to tf32");
  else if (job->device->sub_group_size == 32 && has_units(job, "-DSMALL_MMA=0"))
    record(job, "-DSMALL_MMA=0");
  else if (job->device->sub_group_size == 32 && has_units(job, "-DSMALL_MMA=1"))
    record(job, "-DSMALL_MMA=1");
  else
    cls_skip(job, "the device has no matrix units that inline PTX reaches");
}
