/* Records a product for a GPU. */
#ifndef BENCHMARKS_ALGEBRA_GEMM_TILED_H
#define BENCHMARKS_ALGEBRA_GEMM_TILED_H

#include "benchmarks/algebra/gemm_launch.h"
#include "benchmarks/common/shapes.h"

void gemm_tiled(cls_job *job, gemm_launch launch, gpu_shape shape);

#endif
