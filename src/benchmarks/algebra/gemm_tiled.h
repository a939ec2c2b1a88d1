/* Records gemm's tuned variant for a GPU. */
#ifndef BENCHMARKS_ALGEBRA_GEMM_TILED_H
#define BENCHMARKS_ALGEBRA_GEMM_TILED_H

#include <clsuite.h>

void gemm_tiled(cls_job *job);

#endif
