/* The host's side of kernels/algebra/gemm_common.cl. */
#ifndef BENCHMARKS_ALGEBRA_GEMM_LAUNCH_H
#define BENCHMARKS_ALGEBRA_GEMM_LAUNCH_H

#include "benchmarks/algebra/gemm_problem.h"
#include "benchmarks/common/stream.h"

enum { GEMM_MOST_SPLITS = 1024 };

typedef struct {
  const char *buffer;
  uint64_t rows, pitch; /* as stored */
} gemm_operand;

typedef struct {
  gemm_problem p;
  gemm_operand a, b;
  uint64_t part_m, part_n; /* the rows and columns of c for each group */
  uint64_t span;           /* the terms of K for each group */
  bool has_partials;       /* whether gemm_finish makes c from partial sums */
} gemm_launch;

/* A launch on the problem's own buffers, without a split of K. */
gemm_launch gemm_launch_of(const cls_job *job);

/* Cuts K into about as many spans as the `splits` knob says, each a multiple of `depth`. */
void gemm_split(cls_job *job, gemm_launch *launch, uint64_t splits, uint64_t depth);

/* The widest vector, up to `most`, that keeps every row of this length aligned. */
static inline uint64_t gemm_aligned_width(uint64_t pitch, uint64_t most) {
  return cls_min(most, pitch & (0 - pitch));
}

/* Defines TRANS_A, TRANS_B and HAS_C0 for the current program. Returns the argument for c0, which
   with a beta of 0 is a placeholder that is never read. */
cls_argument gemm_define_problem(cls_job *job, const gemm_problem *p);

/* Records the launch of `entry` in the current program, and that of gemm_finish if it is needed. */
void gemm_record(cls_job *job, const gemm_launch *launch, const char *entry, uint64_t group);

#endif
