/* What the files of the gemm benchmark share. */
#ifndef BENCHMARKS_ALGEBRA_GEMM_H
#define BENCHMARKS_ALGEBRA_GEMM_H

#include <clsuite.h>

enum { GEMM_MOST_SPLITS = 1024 };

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

void gemm_panels(cls_job *job);
void gemm_tiled(cls_job *job);
void gemm_tensor(cls_job *job);
void gemm_verify(cls_job *job);

#endif
