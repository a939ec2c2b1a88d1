/* Records a product that has at most 8 rows or columns. */
#ifndef BENCHMARKS_ALGEBRA_GEMM_THIN_H
#define BENCHMARKS_ALGEBRA_GEMM_THIN_H

#include "benchmarks/algebra/gemm_launch.h"

/* Whether these kernels can run the product. */
bool gemm_is_thin(const gemm_launch *launch);

void gemm_thin(cls_job *job, gemm_launch launch);

#endif
