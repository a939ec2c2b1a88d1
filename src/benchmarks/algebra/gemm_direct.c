/* A product on a GPU, without local memory. gemm_direct.cl describes the -D options.

   The blocks are those that guides to Mali and Adreno recommend. No phone has timed them. */
#include "benchmarks/algebra/gemm_direct.h"

#include "benchmarks/algebra/gemm_cost_model.h"
#include "benchmarks/common/half_arithmetic.h"

enum {
  MOST_SUMS = 144,
  MOST_DEPTH = 32,
  MOST_UNROLLED = 2048, /* multiply-adds for a slice */
  VECTOR_BYTES = 16,
  USUAL_GROUP = 128,
  LEAST_TILE = 8, /* that the knobs allow; choose_tile may then cut it down */
  RATE = 30       /* of a tile, for gemm_cost_model.c */
};

/* 4 x 4 sums, or 8 x 4 in a large block. A block is wide instead where it has few rows, or where
   the broadcast of each term of a should serve many columns. */
static gemm_tile usual_block(const gemm_launch *launch, gpu_shape shape) {
  bool has_few_rows = launch->p.m <= 4;
  uint64_t rows = cls_min(shape.is_large ? 8 : 4, launch->p.m);
  return (gemm_tile){.rows = rows,
                     .columns = shape.uses_sub_groups || (shape.is_large && has_few_rows) ? 8 : 4,
                     .depth = cls_max(rows <= 2 ? 16 : 4, launch->hooks.width_b),
                     .teams = 1,
                     .rate = RATE};
}

/* The blocks that cover a side of c, as a power of two. */
static uint64_t blocks_along(uint64_t side, uint64_t block) {
  return power_above(cls_divide_up(side, block));
}

/* Sub-groups share the loads of a, so their group is one block high. */
static uint64_t most_blocks_down(const gemm_problem *p, const gemm_tile *tile, gpu_shape shape) {
  return shape.uses_sub_groups ? 1 : blocks_along(p->m, tile->rows);
}

/* A group is 16 blocks wide, unless the product is narrower, or has too few rows to fill it. */
static gemm_tile usual_tile(const cls_job *job, const gemm_launch *launch, gpu_shape shape) {
  gemm_tile tile = usual_block(launch, shape);
  uint64_t group = cls_power_below(cls_min(USUAL_GROUP, job->device->max_group_size));
  uint64_t down = most_blocks_down(&launch->p, &tile, shape);
  uint64_t across = cls_min(cls_min(cls_max(16, group / down), cls_min(group, 64)),
                            blocks_along(launch->p.n, tile.columns));
  tile.m = tile.rows * cls_max(cls_min(down, group / across), blocks_along(LEAST_TILE, tile.rows));
  tile.n = tile.columns * cls_max(across, blocks_along(LEAST_TILE, tile.columns));
  return tile;
}

static gemm_tile choose_tile(cls_job *job, const gemm_launch *launch, gpu_shape shape) {
  const gemm_problem *p = &launch->p;
  gemm_tile tile = usual_tile(job, launch, shape);
  tile = gemm_choose_tile(job, p, &tile, 1);
  tile.m = cls_min(tile.m, tile.rows * most_blocks_down(p, &tile, shape));
  tile.n = cls_min(tile.n, tile.columns * blocks_along(p->n, tile.columns));
  tile.depth = cls_knob(job, "tile_k", tile.depth);
  if (tile.rows * tile.columns > MOST_SUMS || tile.depth > MOST_DEPTH ||
      tile.depth * tile.rows * tile.columns > MOST_UNROLLED)
    cls_skip(job,
             "too large together to unroll: tile_k must be at most %d, rows x columns at most %d, "
             "and the product of all three at most %d",
             MOST_DEPTH, MOST_SUMS, MOST_UNROLLED);
  if (shape.reads_image && tile.columns % 4)
    cls_skip(job, "a pixel of the image holds 4 columns, so columns must be a multiple of 4");
  return tile;
}

static const char *record_image(cls_job *job, const gemm_launch *launch) {
  if (launch->hooks.width_b)
    return launch->hooks.record_image(job);
  return record_image_of(job, (image_source){launch->b.buffer, launch->p.k, launch->p.n,
                                             launch->p.trans_b, launch->is_b_input});
}

static void define_widths(cls_job *job, const gemm_launch *launch, const gemm_tile *tile) {
  const gemm_problem *p = &launch->p;
  uint64_t widest = VECTOR_BYTES / cls_type_bytes(job->precision);
  uint64_t width = cls_min(cls_knob(job, "width", widest), widest);
  uint64_t width_a =
      gemm_aligned_width(launch->a.pitch | (p->trans_a ? tile->rows : tile->depth), width);
  uint64_t width_b =
      gemm_aligned_width(launch->b.pitch | (p->trans_b ? tile->depth : tile->columns), width);
  if (launch->hooks.width_a)
    width_a = cls_min(launch->hooks.width_a, tile->depth);
  if (launch->hooks.width_b)
    width_b = cls_min(launch->hooks.width_b, tile->depth);
  else if (launch->image)
    width_b = 1;
  cls_define(job, "WIDTH_A", width_a);
  cls_define(job, "WIDTH_B", width_b);
  cls_define(
      job, "WIDTH_C",
      gemm_aligned_width(tile->columns | p->n, cls_min(width, VECTOR_BYTES / real_bytes(job))));
  if (launch->image || (launch->hooks.width_b && tile->columns % 4 == 0))
    cls_define(job, "FOUR_COLUMNS", 1);
}

void gemm_direct(cls_job *job, gemm_launch launch, gpu_shape shape) {
  gemm_tile tile = choose_tile(job, &launch, shape);
  gemm_split(job, &launch, gemm_choose_splits(job, &launch.p, &tile), tile.depth);
  if (shape.reads_image)
    launch.image = record_image(job, &launch);
  gemm_program(job, &launch, "algebra/gemm_direct.cl");
  gemm_use_tile(job, &launch, &tile);
  cls_define(job, "BLOCK_M", tile.rows);
  cls_define(job, "BLOCK_N", tile.columns);
  define_widths(job, &launch, &tile);
  define_shape(job, shape);
  define_math_type(job);
  cls_define(job, "FLUSHES", computes_in_halves(job) && launch.span > HALF_CHAIN);
  gemm_record(job, &launch, "gemm_direct", gemm_group_of(&tile));
}
