/* A product in half arithmetic on a GPU, through local memory. gemm_pairs.cl describes the -D
   options. */
#include "benchmarks/algebra/gemm_pairs.h"

#include "benchmarks/algebra/gemm_cost_model.h"
#include "benchmarks/common/half_arithmetic.h"

enum { MOST_SUMS = 96, PATCH = 8, MOST_DEPTH = 64 };

/* {m, n, depth, rows, columns, teams, rate, padded_bytes}. The rates are those of large products on
   an NVIDIA H200. */
static const gemm_tile tiles[] = {{128, 64, 32, 8, 8, 1, 190, 0}, {64, 64, 32, 8, 4, 1, 160, 0},
                                  {128, 32, 32, 8, 4, 1, 150, 0}, {32, 64, 32, 4, 4, 1, 120, 0},
                                  {32, 32, 16, 4, 4, 1, 100, 0},  {16, 32, 16, 4, 4, 1, 70, 0},
                                  {8, 8, 8, 4, 4, 1, 10, 0}};

/* Two slices of each operand, with their padding. */
static uint64_t local_bytes(const gemm_tile *tile) {
  return 2 * tile->depth * (tile->m + tile->n + 8) * cls_type_bytes(CLS_FP16);
}

static gemm_tile choose_tile(cls_job *job, const gemm_problem *p, gpu_shape shape) {
  gemm_tile fitting[CLS_LENGTH(tiles)];
  size_t count = 0;
  for (const gemm_tile *each = tiles; each < tiles + CLS_LENGTH(tiles); each++) {
    fitting[count] = *each;
    count += gemm_group_of(each) <= job->device->max_group_size &&
             local_bytes(each) <= job->device->local_bytes &&
             (each->rows * each->columns <= 16 || has_many_registers(job, shape));
  }
  /* If none fits, the smallest is left in first place, and the case skips on a limit. */
  gemm_tile tile = gemm_choose_tile(job, p, fitting, (size_t)cls_max(1, count));
  tile.depth = cls_knob(job, "tile_k", tile.depth);
  if ((tile.rows | tile.columns) % 4 || tile.rows * tile.columns > MOST_SUMS ||
      tile.depth < PATCH || tile.depth > MOST_DEPTH)
    cls_skip(job,
             "staged halves need multiples of 4 for rows and columns, at most %d sums, and a "
             "tile_k from %d to %d",
             MOST_SUMS, PATCH, MOST_DEPTH);
  require_local(job, local_bytes(&tile));
  return tile;
}

/* The elements in a load. `hooked` is the most that a hook loads, or 0. */
static uint64_t load_width(gemm_operand operand, bool along_k, uint64_t hooked, uint64_t width) {
  return hooked ? cls_min(hooked, PATCH)
                : gemm_aligned_width(operand.pitch, cls_min(width, along_k ? PATCH : 4));
}

void gemm_pairs(cls_job *job, gemm_launch launch, gpu_shape shape) {
  const gemm_problem *p = &launch.p;
  gemm_tile tile = choose_tile(job, p, shape);
  uint64_t width = cls_knob(job, "width", PATCH);
  gemm_split(job, &launch, gemm_choose_splits(job, p, &tile), tile.depth);
  gemm_program(job, &launch, "algebra/gemm_pairs.cl");
  gemm_use_tile(job, &launch, &tile);
  define_math_type(job);
  cls_define(job, "BLOCK_M", tile.rows);
  cls_define(job, "BLOCK_N", tile.columns);
  cls_define(job, "WIDTH_A", load_width(launch.a, !p->trans_a, launch.hooks.width_a, width));
  cls_define(job, "WIDTH_B", load_width(launch.b, p->trans_b, launch.hooks.width_b, width));
  cls_define(job, "WIDTH_C", gemm_aligned_width(p->n, cls_min(width, 4)));
  cls_define(job, "SHORT_K", p->k < tile.depth);
  gemm_record(job, &launch, "gemm_pairs", gemm_group_of(&tile));
}
