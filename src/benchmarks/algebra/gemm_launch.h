/* The host's side of kernels/algebra/gemm_common.cl. */
#ifndef BENCHMARKS_ALGEBRA_GEMM_LAUNCH_H
#define BENCHMARKS_ALGEBRA_GEMM_LAUNCH_H

#include "benchmarks/algebra/gemm.h"
#include "benchmarks/common/stream.h"

typedef struct {
  const char *buffer;
  uint64_t rows, pitch; /* as stored */
} gemm_operand;

typedef struct {
  gemm_problem p;
  gemm_operand a, b;
  uint64_t part_m, part_n; /* of c, for each group */
  uint64_t span;           /* terms for each group */
  bool has_partials;       /* whether a second kernel makes c */
} gemm_launch;

/* One span, on the problem's own buffers. */
gemm_launch gemm_launch_of(const cls_job *job);

/* Cuts K into about as many spans as the `splits` knob says, each a multiple of `depth`. */
void gemm_split(cls_job *job, gemm_launch *launch, uint64_t splits, uint64_t depth);

/* The widest vector, up to `most`, that keeps every row of this length aligned. */
static inline uint64_t gemm_aligned_width(uint64_t pitch, uint64_t most) {
  return cls_min(most, pitch & (0 - pitch));
}

/* Defines the transposes for the current program. Returns c0, or a stand-in that is never read. */
cls_argument gemm_define_problem(cls_job *job, const gemm_problem *p);

/* Adds the product, and what finishes it, to the current program. */
void gemm_record(cls_job *job, const gemm_launch *launch, const char *entry, uint64_t group);

#endif
