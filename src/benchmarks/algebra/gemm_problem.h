/* A gemm case's size and parameters. */
#ifndef BENCHMARKS_ALGEBRA_GEMM_PROBLEM_H
#define BENCHMARKS_ALGEBRA_GEMM_PROBLEM_H

#include <clsuite.h>

typedef struct {
  uint64_t m, n, k;
  bool trans_a, trans_b;
  double alpha, beta;
} gemm_problem;

static inline gemm_problem gemm_problem_of(const cls_job *job) {
  return (gemm_problem){.m = job->size[0],
                        .n = job->size[1],
                        .k = job->size[2],
                        .trans_a = cls_param(job, "trans_a"),
                        .trans_b = cls_param(job, "trans_b"),
                        .alpha = cls_coefficient(job, cls_param_real(job, "alpha")),
                        .beta = cls_coefficient(job, cls_param_real(job, "beta"))};
}

#endif
