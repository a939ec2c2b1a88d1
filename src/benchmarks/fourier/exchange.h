/* The layout of a GPU's tile in local memory. kernels/fourier/exchange.cl explains the terms. */
#ifndef BENCHMARKS_FOURIER_EXCHANGE_H
#define BENCHMARKS_FOURIER_EXCHANGE_H

#include "benchmarks/fourier/pass_program.h"

typedef struct {
  stage_list stages;
  uint64_t lines, slices;
  bool transposes;
} gpu_tile;

/* Whether local memory holds this many points, with the padding that blocks of `radix` need. */
bool fits_local(const cls_job *job, uint64_t points, uint64_t radix);

/* Begins the program of a kernel file that includes fourier/exchange.cl, and returns its table. */
cls_argument exchange_program(fourier_method *method, const char *file, const fourier_pass *pass,
                              const gpu_tile *tile);

#endif
