/* Checks the result of any of gemm's variants. */
#ifndef BENCHMARKS_ALGEBRA_GEMM_VERIFY_H
#define BENCHMARKS_ALGEBRA_GEMM_VERIFY_H

#include <clsuite.h>

void gemm_verify(cls_job *job);

#endif
