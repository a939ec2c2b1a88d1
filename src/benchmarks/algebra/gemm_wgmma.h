/* Records gemm's tensor variant on Hopper's warpgroup matrix instructions. */
#ifndef BENCHMARKS_ALGEBRA_GEMM_WGMMA_H
#define BENCHMARKS_ALGEBRA_GEMM_WGMMA_H

#include <clsuite.h>

/* Whether the device and the case allow them, and the `wgmma` knob does too. */
bool gemm_takes_wgmma(cls_job *job);

void gemm_wgmma(cls_job *job);

#endif
