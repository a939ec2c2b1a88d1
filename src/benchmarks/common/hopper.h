/* The test for the instructions of kernels/common/wgmma.cl. */
#ifndef BENCHMARKS_COMMON_HOPPER_H
#define BENCHMARKS_COMMON_HOPPER_H

#include <clsuite.h>

/* clang-format off */
#define WGMMA_KNOB {"wgmma", "0 avoids Hopper's own matrix instructions", CLS_INTEGER, NULL, 0, 1, CLS_ANY, NULL}
/* clang-format on */

/* Whether the device has them in the case's precision, and the `wgmma` knob allows them. */
static inline bool takes_wgmma(cls_job *job) {
  bool has_them = (job->precision == CLS_FP16 || job->precision == CLS_INT8) &&
                  cls_has_extension(job, "cl_nv_device_attribute_query") &&
                  cls_builds(job, "probes/wgmma.cl", "");
  bool is_wanted = cls_knob(job, "wgmma", has_them);
  if (is_wanted && !has_them)
    cls_skip(job, "wgmma needs an NVIDIA Hopper GPU, a driver with PTX 8.6, and fp16 or int8");
  return is_wanted && has_them;
}

#endif
