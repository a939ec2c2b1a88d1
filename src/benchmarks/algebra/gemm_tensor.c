/* gemm's tensor variant: NVIDIA's matrix units, where a trial build finds them. */
#include "benchmarks/algebra/gemm_tiles.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* A warp's lanes form 8 rows of 4, so its block is 8 x rows by 4 x columns. */
static const gemm_tile half_tiles[] = {{128, 256, 64, 8, 16, 1040},
                                       {128, 128, 64, 8, 16, 980},
                                       {64, 128, 64, 8, 8, 800},
                                       {64, 64, 64, 4, 8, 620}};
static const gemm_tile double_tiles[] = {{128, 128, 16, 8, 8, 124},
                                         {128, 64, 16, 4, 8, 116},
                                         {64, 64, 16, 4, 8, 110},
                                         {32, 32, 16, 2, 4, 60}};

enum { CHUNK_BYTES = 16, SLICE_ROW_BYTES = 128 };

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

/* Moves the operand to a copy with padded rows, if it needs one, and returns its half chunks. */
static uint64_t pad_rows(cls_job *job, gemm_operand *operand, const char *copy) {
  uint64_t chunk = CHUNK_BYTES / cls_type_bytes(job->precision);
  uint64_t pitch = cls_round_up(operand->pitch, chunk);
  if (pitch == operand->pitch)
    return 0;
  cls_declare(job, .name = copy, .role = CLS_SCRATCH, .shape = {operand->rows, pitch});
  *operand = (gemm_operand){copy, operand->rows, pitch};
  return operand->rows * pitch / (chunk / 2);
}

static void align_rows(cls_job *job, gemm_launch *launch) {
  gemm_operand a = launch->a, b = launch->b;
  uint64_t count_a = pad_rows(job, &launch->a, "a_aligned");
  uint64_t count_b = pad_rows(job, &launch->b, "b_aligned");
  if (count_a + count_b > 0)
    cls_launch(job, "gemm_align", cls_range_1d(count_a + count_b, 256), cls_arg_buffer(a.buffer),
               cls_arg_buffer(launch->a.buffer), cls_arg_index(count_a), cls_arg_index(a.pitch),
               cls_arg_index(launch->a.pitch), cls_arg_buffer(b.buffer),
               cls_arg_buffer(launch->b.buffer), cls_arg_index(count_b), cls_arg_index(b.pitch),
               cls_arg_index(launch->b.pitch));
}

/* A warp's block holds whole fragments, and each work-item copies a chunk of every slice. */
static bool suits_units(const gemm_tile *tile) {
  return tile->rows >= 2 && tile->columns >= 4 && tile->rows * tile->columns <= 128 &&
         tile->m >= cls_max(8 * tile->rows, tile->depth) &&
         tile->n >= cls_max(4 * tile->columns, tile->depth) &&
         gemm_group_of(tile) <= 8 * cls_min(tile->m, tile->n);
}

/* In fp16 the units cut their sums short instead of rounding them. Beside the bound, that error
   grows with the root of a span's length over the number of spans, and is safe up to 8192. */
static void split(cls_job *job, gemm_launch *launch, const gemm_tile *tile) {
  uint64_t fewest =
      job->precision == CLS_FP16 ? (uint64_t)ceil(sqrt((double)launch->p.k / 8192)) : 1;
  gemm_split(job, launch, cls_max(fewest, gemm_choose_splits(job, &launch->p, tile)), tile->depth);
  if (cls_divide_up(launch->p.k, launch->span) < fewest)
    cls_skip(job, "sums this long need %" PRIu64 " splits to stay accurate", fewest);
}

static void record(cls_job *job, const char *options) {
  gemm_launch launch = gemm_launch_of(job);
  const gemm_problem *p = &launch.p;
  gemm_tile tile = job->precision == CLS_FP16
                       ? gemm_choose_tile(job, p, half_tiles, CLS_LENGTH(half_tiles))
                       : gemm_choose_tile(job, p, double_tiles, CLS_LENGTH(double_tiles));
  if (!suits_units(&tile)) {
    cls_skip(job, "the tile and the block do not suit the matrix units");
    return;
  }
  uint64_t stages = cls_knob(job, "stages", cls_max(2, most_stages(job, options, &tile, 3)));
  if (most_stages(job, options, &tile, stages) < stages)
    cls_skip(job, "the stages do not fit in local memory");
  split(job, &launch, &tile);
  cls_program(job, "algebra/gemm_tensor.cl");
  cls_options(job, "%s", options);
  gemm_use_tile(job, &launch, &tile);
  cls_define(job, "BLOCK_a", 8 * tile.rows);
  cls_define(job, "BLOCK_b", 4 * tile.columns);
  cls_define(job, "STAGES", stages);
  cls_define(job, "WIDTH_c", gemm_aligned_width(p->n, 2));
  align_rows(job, &launch);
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
