/* Records gemm's tensor variant. */
#ifndef BENCHMARKS_ALGEBRA_GEMM_TENSOR_H
#define BENCHMARKS_ALGEBRA_GEMM_TENSOR_H

#include <clsuite.h>

void gemm_tensor(cls_job *job);

#endif
