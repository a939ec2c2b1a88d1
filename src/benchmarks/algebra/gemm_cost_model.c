/* Chooses a tile and a split of K from a rough count of cycles. Large tiles compute fastest, and
   small ones or a split keep every compute unit busy.

   The constants here, and the tiles' rates in gemm_tiled.c and gemm_tensor.c, are empirical fits to
   an NVIDIA H200 with driver 580. Those for small products are a least-squares fit to 14,000
   timings of 210 random fp32 shapes, where the model's choice was 4% slower than the best, on
   average. The model only ranks candidates, so only the constants' ratios matter. On another GPU,
   `runner tune` searches the same choices by timing. */
#include "benchmarks/algebra/gemm_cost_model.h"

#include <math.h>

enum {
  SLICE_LATENCY = 300,   /* the fewest cycles that a slice takes, however little it computes */
  EXTRA_LAUNCH = 4500,   /* the cycles that a launch of gemm_finish or gemm_align adds */
  UNIT_REGISTERS = 65536 /* 32-bit registers in a compute unit, as on NVIDIA's GPUs */
};

/* A unit's count of groups, plus a penalty for a partly filled last wave. Where a unit holds only
   two or three groups at once, they end together, and the first units to come free take as many
   again. So a last wave that is half empty lasts about as long as a full one. `registers` is for
   each work-item. */
static double with_last_wave(const gemm_tile *tile, uint64_t groups, double registers) {
  uint64_t resident = (uint64_t)(UNIT_REGISTERS / registers) / gemm_group_of(tile);
  if (resident < 2 || resident > 3 || groups <= resident)
    return (double)groups;
  return (double)groups + (double)((cls_round_up(groups, resident) - groups) * (4 - resident)) / 2;
}

/* The groups that the busiest unit runs. Occupancy depends on the compiler's register allocation,
   so this averages a low and a high estimate: 45 registers, plus 1.25 or 1.5 for each word
   of sums. */
static double groups_on_busiest_unit(const cls_job *job, const gemm_tile *tile, uint64_t all) {
  uint64_t groups = cls_divide_up(all, job->device->compute_units);
  double words = (double)(tile->rows * tile->columns * real_bytes(job)) / 4;
  return (with_last_wave(tile, groups, 45 + 1.25 * words) +
          with_last_wave(tile, groups, 45 + 1.5 * words)) /
         2;
}

static double cycles(const cls_job *job, const gemm_problem *p, const gemm_tile *tile,
                     uint64_t splits) {
  double units = job->device->compute_units;
  double groups = groups_on_busiest_unit(job, tile, gemm_tile_count(p, tile) * splits);
  double slices = (double)cls_divide_up(p->k, splits * tile->depth);
  double sums = groups * (double)(tile->m * tile->n), items = groups * (double)gemm_group_of(tile);
  /* A unit needs 128 work-items to use all its lanes, and twice that to hide latency. */
  double rate = tile->rate * (items < 256 ? 0.9 * fmin(1, items / 128) : 1);
  /* Larger blocks leave fewer groups on a unit, to compute while another stores. */
  double storing = sqrt((double)(tile->rows * tile->columns)) * (p->beta != 0 ? 0.045 : 0.028);
  storing += tile->teams > 1 ? 0.065 * (double)tile->teams : 0; /* adding up the teams' sums */
  double total = slices * hypot(sums * (double)tile->depth / rate, SLICE_LATENCY) + sums * storing;
  /* gemm_finish reads every span's partial sums, and gemm_align copies 6 bytes a cycle on
     a unit. */
  if (splits > 1)
    total += EXTRA_LAUNCH + (double)splits * (25 + 0.15 * (double)(p->m * p->n) / units);
  if (tile->padded_bytes > 0)
    total += EXTRA_LAUNCH + (double)tile->padded_bytes / 6 / units;
  return total;
}

uint64_t gemm_choose_splits(const cls_job *job, const gemm_problem *p, const gemm_tile *tile) {
  uint64_t best = 1, tiles = gemm_tile_count(p, tile);
  double least = cycles(job, p, tile, best);
  for (uint64_t each = 1; each <= 12; each++) { /* groups on a compute unit */
    uint64_t splits = cls_min(each * job->device->compute_units / tiles, GEMM_MOST_SPLITS);
    for (splits = cls_min(splits, p->k / tile->depth); splits > 1; splits /= 2) {
      double needed = cycles(job, p, tile, splits);
      best = needed < least ? splits : best;
      least = fmin(least, needed);
    }
  }
  return best;
}

/* A side of a tile is that of a block times a power of two. Whichever of them a suite pins, the
   other shrinks to suit it. */
static void apply_knobs(cls_job *job, const char *side_knob, uint64_t *side, const char *block_knob,
                        uint64_t *block) {
  uint64_t most = cls_knob(job, side_knob, *side);
  uint64_t items = cls_power_below(2 * cls_divide_up(most, *block) - 1);
  *block = cls_knob(job, block_knob, cls_max(1, most / items));
  *side = *block * cls_power_below(most / *block);
  if (*side > most)
    cls_skip(job, "%s must not exceed %s, which is %u here; set both", block_knob, side_knob,
             (unsigned)most);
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
  gemm_tile tile = best;
  apply_knobs(job, "tile_m", &tile.m, "rows", &tile.rows);
  apply_knobs(job, "tile_n", &tile.n, "columns", &tile.columns);
  /* The teams were chosen for the candidate's shape, and may not fit another. */
  if (tile.m != best.m || tile.n != best.n || tile.rows != best.rows ||
      tile.columns != best.columns) {
    tile.depth /= tile.teams;
    tile.teams = 1;
  }
  return tile;
}

void gemm_use_tile(cls_job *job, gemm_launch *launch, const gemm_tile *tile) {
  launch->part_m = tile->m;
  launch->part_n = tile->n;
  cls_define(job, "TILE_M", tile->m);
  cls_define(job, "TILE_N", tile->n);
  cls_define(job, "TILE_K", tile->depth);
}
