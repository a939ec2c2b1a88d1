/* Records gemm's tuned variant for a CPU. */
#ifndef BENCHMARKS_ALGEBRA_GEMM_PANELS_H
#define BENCHMARKS_ALGEBRA_GEMM_PANELS_H

#include <clsuite.h>

void gemm_panels(cls_job *job);

#endif
