/* Chooses a tile and a split of K from a rough count of cycles. Large tiles compute fastest, and
   small ones or a split keep every compute unit busy. */
#include "benchmarks/algebra/gemm_tiles.h"

#include <math.h>

/* Cycles, fitted on a desktop GPU. Only their ratios to a tile's rate matter. */
enum { SLICE_LATENCY = 500, TILE_LATENCY = 1500, SECOND_LAUNCH = 5000, PARTIALS_A_CYCLE = 2 };

static double cycles(const cls_job *job, const gemm_problem *p, const gemm_tile *tile,
                     uint64_t splits) {
  uint64_t units = job->device->compute_units;
  double groups = (double)cls_divide_up(gemm_tile_count(p, tile) * splits, units);
  double slices = (double)cls_divide_up(p->k, splits * tile->depth);
  double busy = groups * (double)(tile->m * tile->n * tile->depth) / tile->rate;
  double total =
      slices * hypot(busy, SLICE_LATENCY) + TILE_LATENCY + groups * (double)(tile->m * tile->n) / 8;
  if (splits > 1)
    total += SECOND_LAUNCH + 40 * (double)splits +
             (double)(splits * p->m * p->n) / (double)(units * PARTIALS_A_CYCLE);
  return total;
}

uint64_t gemm_choose_splits(const cls_job *job, const gemm_problem *p, const gemm_tile *tile) {
  uint64_t best = 1, tiles = gemm_tile_count(p, tile);
  for (uint64_t each = 1; each <= 8; each++) { /* groups on a compute unit */
    uint64_t splits = cls_min(each * job->device->compute_units / tiles, 1024);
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
