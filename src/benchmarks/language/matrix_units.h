/* Whether the kernels for NVIDIA's matrix units can run a case. */
#ifndef BENCHMARKS_LANGUAGE_MATRIX_UNITS_H
#define BENCHMARKS_LANGUAGE_MATRIX_UNITS_H

#include <clsuite.h>

enum { WARP = 32 };

static inline bool has_matrix_units(cls_job *job) {
  return job->precision == CLS_FP16 && job->device->sub_group_size == WARP &&
         cls_builds(job, "algebra/gemm_mma_trial.cl", "-DSMALL_MMA=0");
}

#endif
