/* Checks a matrix product: gemm's, or that of a benchmark with operands of its own kind. */
#ifndef BENCHMARKS_ALGEBRA_GEMM_VERIFY_H
#define BENCHMARKS_ALGEBRA_GEMM_VERIFY_H

#include "benchmarks/algebra/gemm_problem.h"

/* An operand: a buffer, or else a function that gives its values as cls_read would. A call stays
   within one stored row, and starts at a multiple of 64 along it. */
typedef struct {
  const char *buffer;
  void (*read)(cls_job *job, const void *context, uint64_t first, size_t count, double *values);
  const void *context;
} gemm_matrix;

/* Checks the buffer `c`. Unless beta is 0, there must be a buffer called c0. */
void gemm_verify_product(cls_job *job, gemm_problem p, gemm_matrix a, gemm_matrix b, const char *c);

void gemm_verify(cls_job *job);

#endif
