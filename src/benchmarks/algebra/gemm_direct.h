/* The host's side of kernels/algebra/gemm_direct.cl. */
#ifndef BENCHMARKS_ALGEBRA_GEMM_DIRECT_H
#define BENCHMARKS_ALGEBRA_GEMM_DIRECT_H

#include "benchmarks/algebra/gemm_launch.h"
#include "benchmarks/common/shapes.h"

void gemm_direct(cls_job *job, gemm_launch launch, gpu_shape shape);

#endif
