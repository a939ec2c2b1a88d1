/* Chooses a tile and a split of K from a rough count of cycles. Large tiles compute fastest, and
   small ones or a split keep every compute unit busy. */
#include "benchmarks/algebra/gemm_tiles.h"

#include <math.h>

/* In cycles, fitted on a desktop GPU. Only their ratios to a tile's rate matter. */
enum { SLICE_LATENCY = 500, KERNEL_LATENCY = 3500, LAUNCH = 11000 };

static double cycles(const cls_job *job, const gemm_problem *p, const gemm_tile *tile,
                     uint64_t splits) {
  uint64_t units = job->device->compute_units;
  double groups = (double)cls_divide_up(gemm_tile_count(p, tile) * splits, units);
  double slices = (double)cls_divide_up(p->k, splits * tile->depth);
  double sums = groups * (double)(tile->m * tile->n), items = groups * (double)gemm_group_of(tile);
  /* A unit needs 128 work-items to use all its lanes, and twice that to hide their waits. */
  double rate = tile->rate * (items < 256 ? 0.8 * fmin(1, items / 128) : 1);
  /* Larger blocks leave fewer groups on a unit, to compute while another stores. */
  double storing = sqrt((double)(tile->rows * tile->columns)) * (p->beta != 0 ? 0.16 : 0.07);
  double total = slices * hypot(sums * (double)tile->depth / rate, SLICE_LATENCY) + sums * storing +
                 KERNEL_LATENCY;
  if (splits == 1)
    return total;
  total += KERNEL_LATENCY + (double)splits * (40 + 0.7 * (double)(p->m * p->n) / (double)units);
  return fmax(total, 2 * LAUNCH + total / 8); /* the host queues no faster */
}

uint64_t gemm_choose_splits(const cls_job *job, const gemm_problem *p, const gemm_tile *tile) {
  uint64_t best = 1, tiles = gemm_tile_count(p, tile);
  for (uint64_t each = 1; each <= 8; each++) { /* groups on a compute unit */
    uint64_t splits = cls_min(each * job->device->compute_units / tiles, GEMM_MOST_SPLITS);
    for (splits = cls_min(splits, p->k / tile->depth); splits > 1; splits /= 2)
      if (cycles(job, p, tile, splits) < cycles(job, p, tile, best))
        best = splits;
  }
  return best;
}

gemm_tile gemm_choose_tile(cls_job *job, const gemm_problem *p, const gemm_tile *candidates,
                           size_t count) {
  gemm_tile best = candidates[0];
  double least = INFINITY;
  for (const gemm_tile *each = candidates; each < candidates + count; each++) {
    double needed = cycles(job, p, each, gemm_choose_splits(job, p, each));
    if (needed < least) {
      least = needed;
      best = *each;
    }
  }
  best.m = cls_knob(job, "tile_m", best.m);
  best.n = cls_knob(job, "tile_n", best.n);
  best.rows = cls_knob(job, "rows", best.rows);
  best.columns = cls_knob(job, "columns", best.columns);
  if (best.m % best.rows || best.n % best.columns)
    cls_skip(job, "rows and columns must divide tile_m and tile_n");
  return best;
}

void gemm_use_tile(cls_job *job, gemm_launch *launch, const gemm_tile *tile) {
  launch->part_m = tile->m;
  launch->part_n = tile->n;
  cls_define(job, "TILE_a", tile->m);
  cls_define(job, "TILE_b", tile->n);
}
