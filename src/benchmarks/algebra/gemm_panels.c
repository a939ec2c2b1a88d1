/* A product on a CPU: register blocks over packed panels. */
#include "benchmarks/algebra/gemm_panels.h"

#include "benchmarks/algebra/gemm_cost_model.h"

#include <math.h>

enum {
  MOST_ROWS = 12,
  MOST_STRIPS = 8,
  STRIP_PADDING = 16
}; /* the padding is as in gemm_packing.cl */

static uint64_t local_bytes(const cls_job *job, const gemm_tile *tile, uint64_t strips) {
  uint64_t panels = cls_round_up(tile->n, tile->columns) * (tile->depth + 1);
  return (panels + tile->rows * (strips * (tile->depth + STRIP_PADDING) + tile->columns)) *
         real_bytes(job);
}

/* A block fills three quarters of the vector registers: 12 of 16, or 24 of the 32 that a CPU with
   512-bit vectors has. It usually has 6 rows. Another shape takes over if its blocks stick out of c
   by less, enough to make up for a tenth more time, or a half more with one vector in a row. */
static uint64_t vectors_in_row(const gemm_problem *p, uint64_t vectors, uint64_t width) {
  uint64_t best = 1;
  double least = INFINITY;
  for (uint64_t across = 1; across <= 4; across++) {
    uint64_t rows = cls_min(MOST_ROWS, vectors / across);
    double area = (double)cls_round_up(p->m, rows) * (double)cls_round_up(p->n, across * width);
    double time = area * (rows == 6 ? 1 : across == 1 || rows < 4 ? 1.5 : 1.1);
    best = time < least ? across : best;
    least = fmin(least, time);
  }
  return best;
}

/* The tile shrinks until its panels fit in local memory. */
static gemm_tile panel_tile(cls_job *job, const gemm_problem *p, uint64_t width) {
  gemm_tile tile = {.m = 512, .n = 1024 / real_bytes(job), .depth = 2048 / real_bytes(job)};
  uint64_t vectors = job->device->vector_width >= 16 ? 24 : 12;
  uint64_t across = cls_knob(job, "columns", vectors_in_row(p, vectors, width));
  tile.rows = cls_knob(job, "rows", cls_min(MOST_ROWS, cls_max(1, vectors / across)));
  tile.columns = across * width;
  while (local_bytes(job, &tile, 1) > job->device->local_bytes && tile.depth > 16)
    *(tile.n > tile.depth ? &tile.n : &tile.depth) /= 2;
  tile.m = cls_knob(job, "tile_m", tile.m);
  tile.n = cls_knob(job, "tile_n", tile.n);
  tile.depth = cls_knob(job, "tile_k", tile.depth);
  if (tile.rows * tile.columns > 32 * width || tile.depth < width)
    cls_skip(job, "a CPU takes at most 32 vectors of sums, and a tile_k of at least the width");
  else if (local_bytes(job, &tile, 1) > job->device->local_bytes)
    cls_skip(job, "the panels do not fit in local memory");
  return tile;
}

static uint64_t strips_at_once(const cls_job *job, const gemm_problem *p, const gemm_tile *tile) {
  uint64_t strips = p->trans_a ? MOST_STRIPS : 1;
  while (strips > 1 && local_bytes(job, tile, strips) > job->device->local_bytes)
    strips /= 2;
  return strips;
}

/* Divides the product evenly among the cores, using one more for each 2^19 multiply-adds. Each cut
   of c packs an operand once more, so K is split first. */
static void divide_among_cores(cls_job *job, gemm_launch *launch, const gemm_tile *tile) {
  const gemm_problem *p = &launch->p;
  double useful_cores = 1 + (double)p->m * (double)p->n * (double)p->k / (1 << 19);
  uint64_t cores = (uint64_t)fmin(job->device->compute_units, useful_cores);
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

void gemm_panels(cls_job *job, gemm_launch launch) {
  uint64_t width = cls_knob(job, "width", register_width(job));
  gemm_tile tile = panel_tile(job, &launch.p, width);
  divide_among_cores(job, &launch, &tile);
  /* Accumulating in c would round the sums to fp16 after every slice. */
  launch.has_partials |= job->precision == CLS_FP16 && launch.p.k > tile.depth;
  gemm_program(job, &launch, "algebra/gemm_panels.cl");
  cls_define(job, "WIDTH", width);
  if (launch.hooks.width_a)
    cls_define(job, "WIDTH_A", cls_min(launch.hooks.width_a, tile.depth));
  if (launch.hooks.width_b)
    cls_define(job, "WIDTH_B", cls_min(launch.hooks.width_b, tile.depth));
  cls_define(job, "BLOCK_M", tile.rows);
  cls_define(job, "BLOCK_N", tile.columns);
  cls_define(job, "TILE_K", tile.depth);
  cls_define(job, "PANELS", cls_divide_up(tile.n, tile.columns));
  cls_define(job, "STRIPS", strips_at_once(job, &launch.p, &tile));
  gemm_record(job, &launch, "gemm_panels", 1);
}
