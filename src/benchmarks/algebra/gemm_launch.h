/* The host's side of kernels/algebra/gemm_common.cl. */
#ifndef BENCHMARKS_ALGEBRA_GEMM_LAUNCH_H
#define BENCHMARKS_ALGEBRA_GEMM_LAUNCH_H

#include "benchmarks/algebra/gemm_problem.h"
#include "benchmarks/common/stream.h"

enum { GEMM_MOST_SPLITS = 1024 };

/* A benchmark's own loads, and its last step on the sums: see "Hooks" in gemm_common.cl. */
typedef struct {
  const char *file; /* under kernels/; NULL for a plain product */
  /* For an operand that the file loads, the most terms in one load: a power of two up to 16 that
     divides k. Such an operand counts as stored along K. 0 for a plain matrix. */
  uint64_t width_a, width_b;
  const cls_argument *extras; /* the arguments for its EXTRA_PARAMETERS */
  size_t extra_count;
  /* Where the file loads b, it must also define fetch_columns. This records the packing of the
     image which that may read, and returns the image's name. */
  const char *(*record_image)(cls_job *job);
} gemm_hooks;

/* c = alpha op(a) op(b) + beta c0, in buffers that the caller has declared. */
typedef struct {
  gemm_problem p;
  const char *a, *b, *c;
  const char *c0; /* not used if beta is 0 */
  gemm_hooks hooks;
  bool is_b_input; /* b is no constant, so any packing of it is timed */
} gemm_product;

typedef struct {
  const char *buffer;
  uint64_t rows, pitch; /* as stored */
} gemm_operand;

typedef struct {
  gemm_problem p;
  gemm_operand a, b;
  const char *c, *c0;
  gemm_hooks hooks;
  bool is_b_input;
  const char *image;          /* or NULL: one that holds b, and is the last argument */
  uint64_t part_m, part_n;    /* the rows and columns of c for each group */
  uint64_t span;              /* the terms of K for each group */
  bool has_partials;          /* whether gemm_finish makes c from partial sums */
  uint64_t persistent_groups; /* that share all the work; 0 for a group for each tile and span */
} gemm_launch;

/* The product that a case of gemm itself asks for. */
gemm_product gemm_product_of(const cls_job *job);

/* A launch on the product's own buffers, without a split of K. */
gemm_launch gemm_launch_for(const gemm_product *product);

static inline gemm_launch gemm_launch_of(const cls_job *job) {
  gemm_product product = gemm_product_of(job);
  return gemm_launch_for(&product);
}

/* Begins a program from a file of product kernels, after the launch's hooks if it has any. */
void gemm_program(cls_job *job, const gemm_launch *launch, const char *file);

/* Cuts K into about as many spans as the `splits` knob says, each a multiple of `depth`. */
void gemm_split(cls_job *job, gemm_launch *launch, uint64_t splits, uint64_t depth);

/* The widest vector, up to `most`, that keeps every row of this length aligned. */
static inline uint64_t gemm_aligned_width(uint64_t pitch, uint64_t most) {
  return cls_min(most, pitch & (0 - pitch));
}

/* Defines TRANS_A, TRANS_B and HAS_C0 for the current program. Returns the argument for c0, which
   with a beta of 0 is a placeholder that is never read. */
cls_argument gemm_define_problem(cls_job *job, const gemm_launch *launch);

/* Records the launch of `entry` in the current program, and that of gemm_finish if it is needed. */
void gemm_record(cls_job *job, const gemm_launch *launch, const char *entry, uint64_t group);

#endif
