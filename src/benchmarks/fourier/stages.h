/* Splits a line into stages. kernels/fourier/stage.cl explains the terms. */
#ifndef BENCHMARKS_FOURIER_STAGES_H
#define BENCHMARKS_FOURIER_STAGES_H

#include <clsuite.h>

/* The kernels call up to ten stages. */
enum { MOST_STAGES = 10 };

typedef struct {
  uint64_t radix, span, block, step;
} fourier_stage;

typedef struct {
  fourier_stage items[MOST_STAGES];
  size_t count;
  uint64_t registers, team; /* the largest block, and the most blocks in any stage */
} stage_list;

typedef struct {
  uint64_t registers; /* the most points in a block, unless a prime factor needs more */
  uint64_t team;      /* the most blocks in a stage; or 0 on a CPU, which does one after another */
  size_t count;       /* the most stages */
} stage_limits;

/* The cheapest stages within the limits, which are few; or none. */
stage_list stages_choose(uint64_t length, stage_limits most);

/* The relative cost of a line on a GPU. */
uint64_t stages_cost(const stage_list *list);

/* Adds a last stage of one butterfly in each block. */
void stages_append(stage_list *list, uint64_t radix);

#endif
