/* Records a product for a CPU. */
#ifndef BENCHMARKS_ALGEBRA_GEMM_PANELS_H
#define BENCHMARKS_ALGEBRA_GEMM_PANELS_H

#include "benchmarks/algebra/gemm_launch.h"

void gemm_panels(cls_job *job, gemm_launch launch);

#endif
