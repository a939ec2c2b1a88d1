/* Chooses gemm's tile and split of K on a GPU. */
#ifndef BENCHMARKS_ALGEBRA_GEMM_COST_MODEL_H
#define BENCHMARKS_ALGEBRA_GEMM_COST_MODEL_H

#include "benchmarks/algebra/gemm_launch.h"

typedef struct {
  uint64_t m, n, depth;   /* a group's tile of c, and the terms in a slice */
  uint64_t rows, columns; /* a work-item's register block */
  uint64_t teams; /* parts of the group, each with the whole tile and a share of each slice */
  double rate;    /* multiply-adds a cycle on a busy compute unit */
  uint64_t padded_bytes; /* the bytes that gemm_align must first copy, for this rate */
} gemm_tile;

static inline uint64_t gemm_group_of(const gemm_tile *tile) {
  return tile->m / tile->rows * (tile->n / tile->columns) * tile->teams;
}

static inline uint64_t gemm_tile_count(const gemm_problem *p, const gemm_tile *tile) {
  return cls_divide_up(p->m, tile->m) * cls_divide_up(p->n, tile->n);
}

/* The candidate that should finish first, with the suite's knobs applied to it. */
gemm_tile gemm_choose_tile(cls_job *job, const gemm_problem *p, const gemm_tile *candidates,
                           size_t count);

/* The number of spans with which that tile should finish first. */
uint64_t gemm_choose_splits(const cls_job *job, const gemm_problem *p, const gemm_tile *tile);

/* Defines TILE_M, TILE_N and TILE_K for the current program, and sizes the launch by them. */
void gemm_use_tile(cls_job *job, gemm_launch *launch, const gemm_tile *tile);

#endif
