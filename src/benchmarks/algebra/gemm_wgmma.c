/* The host's side of kernels/algebra/gemm_wgmma.cl, which describes its -D options. */
#include "benchmarks/algebra/gemm_wgmma.h"

#include "benchmarks/algebra/gemm_units.h"
#include "benchmarks/common/hopper.h"

#include <math.h>

enum {
  SQUARE = 64,             /* lines and terms, as in common/wgmma.cl */
  BOX_BYTES = 2048,        /* 16 x 64 halves */
  MAP_WORDS = 64,          /* a tensor_map of common/tensor_copy.cl */
  LOCAL_BYTES = 224 << 10, /* for slices and boxes; Hopper has 227 KiB, whatever its driver says */
  MOST_STAGES = 8
};

static const uint64_t tiles[][2] = {{128, 256}, {192, 192}, {128, 192}, {192, 128}, {128, 128},
                                    {64, 256},  {64, 192},  {64, 128},  {128, 64},  {64, 64}};

typedef struct {
  uint64_t m, n, splits;
  uint64_t alignment; /* in bytes; operands with less are first copied */
} shape;

static uint64_t warps_of(shape tile) {
  return tile.m / 16;
}

/* The side that a knob asks for, in whole squares. */
static uint64_t side_knob(cls_job *job, const char *name, uint64_t chosen, uint64_t most) {
  return cls_max(SQUARE,
                 cls_min(cls_knob(job, name, cls_min(chosen, most)), most) / SQUARE * SQUARE);
}

static uint64_t tasks_of(const gemm_problem *p, shape tile) {
  return cls_divide_up(p->m, tile.m) * cls_divide_up(p->n, tile.n) * tile.splits;
}

/* Loads cost by the cache lines that they touch. This many hold an average row of
   a box, which is a line long. */
static double lines_in_row(gemm_operand operand, uint64_t alignment) {
  uint64_t aligned = gemm_aligned_width(2 * operand.pitch, LINE_BYTES);
  return aligned < alignment ? 1 : 2 - (double)aligned / LINE_BYTES;
}

/* The product's time in nanoseconds. The constants are a least-squares fit to 1,000 timings of 44
   shapes on an H200 with driver 580; the shape that it chooses was 2% slower than the best there,
   on average. A slice's arithmetic overlaps its loads, for which the busy units share L2. */
static double duration(const cls_job *job, const gemm_launch *launch, shape tile) {
  const gemm_problem *p = &launch->p;
  double units = job->device->compute_units, sums = (double)(tile.m * tile.n);
  double tasks = (double)tasks_of(p, tile) / units,
         slices = (double)cls_divide_up(p->k, SQUARE * tile.splits);
  double lines = (double)cls_min(tile.m, p->m) * lines_in_row(launch->a, tile.alignment) +
                 (double)tile.n * lines_in_row(launch->b, tile.alignment);
  double slice = hypot(0.0167 * sums, lines * fmin(tasks, 1)), storing = 200 + 0.0475 * sums;
  double total = ceil(tasks) * (slices * slice + storing);
  uint64_t padded = gemm_unaligned_bytes(job, launch, tile.alignment);
  if (tile.splits > 1) /* gemm_finish */
    total += 2700 + 0.16 * (double)(tile.splits * p->m * p->n) / units;
  if (padded > 0) /* gemm_align */
    total += 2500 + 0.063 * (double)padded / units;
  return total;
}

/* The number of spans with which this tile should finish first. */
static shape with_best_splits(const cls_job *job, const gemm_launch *launch, shape tile) {
  shape best = tile;
  best.splits = gemm_fewest_splits(job, launch->p.k);
  uint64_t most = cls_min(job->device->compute_units, launch->p.k / SQUARE);
  for (tile.splits = best.splits + 1; tile.splits <= most; tile.splits++)
    best = duration(job, launch, tile) < duration(job, launch, best) ? tile : best;
  return best;
}

/* The shape that should finish first, with the suite's knobs applied to it. */
static shape choose_shape(cls_job *job, const gemm_launch *launch) {
  shape best = with_best_splits(job, launch, (shape){SQUARE, SQUARE, 1, CHUNK_BYTES});
  for (size_t each = 0; each < 2 * CLS_LENGTH(tiles); each++) {
    shape tile = {tiles[each / 2][0], tiles[each / 2][1], 1, each % 2 ? LINE_BYTES : CHUNK_BYTES};
    tile = with_best_splits(job, launch, tile);
    best = duration(job, launch, tile) < duration(job, launch, best) ? tile : best;
  }
  /* A third warpgroup leaves each work-item 128 registers, too few for 256 columns. */
  best.m = side_knob(job, "tile_m", best.m, 192);
  best.n = side_knob(job, "tile_n", best.n, best.m > 128 ? 192 : 256);
  best.alignment = cls_knob(job, "padded", best.alignment == LINE_BYTES) ? LINE_BYTES : CHUNK_BYTES;
  return with_best_splits(job, launch, best);
}

/* The copy engine is slow to fill rows with zeros, and no sum of a line past the edge is stored. */
static uint64_t box_rows(bool along_k, uint64_t lines, uint64_t tile_lines) {
  return along_k ? cls_min(cls_round_up(lines, 8), tile_lines) : SQUARE;
}

static void define_local_memory(cls_job *job, shape tile) {
  uint64_t boxes = tile.m > 128 ? 1 : 2, stage_bytes = (tile.m + tile.n) * SQUARE * 2;
  uint64_t most = (LOCAL_BYTES - warps_of(tile) * boxes * BOX_BYTES) / stage_bytes;
  uint64_t stages = cls_knob(job, "stages", cls_min(most, MOST_STAGES));
  if (stages > most)
    cls_skip(job, "the stages do not fit in local memory");
  cls_define(job, "BOXES", boxes);
  cls_define(job, "STAGES", stages);
}

/* The copy engine's coordinates are signed words. */
bool gemm_takes_wgmma(cls_job *job) {
  return job->precision == CLS_FP16 &&
         cls_max(job->size[0], cls_max(job->size[1], job->size[2])) < 1 << 30 && takes_wgmma(job);
}

void gemm_wgmma(cls_job *job) {
  gemm_launch launch = gemm_launch_of(job);
  const gemm_problem *p = &launch.p;
  shape tile = choose_shape(job, &launch);
  gemm_split_for_units(job, &launch, tile.splits, SQUARE);
  tile.splits = cls_divide_up(p->k, launch.span);
  launch.part_m = tile.m;
  launch.part_n = tile.n;
  launch.persistent_groups = cls_min(tasks_of(p, tile), job->device->compute_units);
  cls_declare(job, .name = "tensor_maps", .role = CLS_SCRATCH, .type = CLS_UINT32,
              .shape = {launch.persistent_groups, 3, MAP_WORDS});
  cls_argument maps = cls_arg_buffer("tensor_maps");
  launch.hooks = (gemm_hooks){.extras = &maps, .extra_count = 1};
  cls_program(job, "algebra/gemm_wgmma.cl");
  cls_define(job, "TILE_M", tile.m);
  cls_define(job, "TILE_N", tile.n);
  cls_define(job, "TILE_K", SQUARE);
  cls_define(job, "ROWS_A", box_rows(!p->trans_a, p->m, tile.m));
  cls_define(job, "ROWS_B", box_rows(p->trans_b, p->n, tile.n));
  cls_define(job, "WIDTH_C", gemm_aligned_width(p->n, 2));
  cls_define(job, "BULK_STORE", !launch.has_partials && 2 * p->n % CHUNK_BYTES == 0);
  define_local_memory(job, tile);
  gemm_align_rows(job, &launch, tile.alignment);
  gemm_record(job, &launch, "gemm_wgmma", 32 * warps_of(tile) + 32);
}
