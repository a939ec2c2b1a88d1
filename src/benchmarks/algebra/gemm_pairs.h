/* The host's side of kernels/algebra/gemm_pairs.cl. */
#ifndef BENCHMARKS_ALGEBRA_GEMM_PAIRS_H
#define BENCHMARKS_ALGEBRA_GEMM_PAIRS_H

#include "benchmarks/algebra/gemm_launch.h"
#include "benchmarks/common/shapes.h"

void gemm_pairs(cls_job *job, gemm_launch launch, gpu_shape shape);

#endif
