/* Chooses the kernels for a product. */
#include "benchmarks/algebra/gemm_product.h"

#include "benchmarks/algebra/gemm_direct.h"
#include "benchmarks/algebra/gemm_pairs.h"
#include "benchmarks/algebra/gemm_panels.h"
#include "benchmarks/algebra/gemm_thin.h"
#include "benchmarks/algebra/gemm_tiled.h"
#include "benchmarks/common/half_arithmetic.h"

/* Without local memory of its own, a device's usual shape is the small one. */
gpu_shape gemm_product_shape(cls_job *job) {
  if (job->device->has_dedicated_local)
    return choose_shape(job, "product", CLS_WORDS(SHAPE_NAMES));
  return choose_shape(job, "product",
                      CLS_WORDS("usual", "large", "small-image", "large-image", "sub-groups"));
}

static gpu_shape thin_shape(cls_job *job) {
  return choose_shape(job, "thin product",
                      CLS_WORDS("usual", "small", "large", "small-image", "sub-groups"));
}

static void record_for_gpu(cls_job *job, gemm_launch launch) {
  bool is_thin = gemm_is_thin(&launch), is_half = computes_in_halves(job);
  gpu_shape shape = is_thin ? thin_shape(job) : gemm_product_shape(job);
  bool suits_local =
      shape.needs_local || (job->device->has_dedicated_local && !(is_thin && is_half));
  bool takes_thin = is_thin && !is_half && cls_knob(job, "thin", !shape.avoids_local);
  if (!takes_thin && !cls_knob(job, "staged", suits_local && !shape.avoids_local))
    gemm_direct(job, launch, shape);
  else if (shape.reads_image || shape.uses_sub_groups)
    cls_skip(job, "image and sub_groups need %s to be 0", takes_thin ? "thin" : "staged");
  else if (takes_thin)
    gemm_thin(job, launch);
  else if (is_half)
    gemm_pairs(job, launch, shape);
  else
    gemm_tiled(job, launch, shape);
}

void gemm_record_product(cls_job *job, const gemm_product *product) {
  gemm_launch launch = gemm_launch_for(product);
  if (!cls_takes_cpu_path(job))
    record_for_gpu(job, launch);
  else if (gemm_is_thin(&launch) && cls_knob(job, "thin", 1))
    gemm_thin(job, launch);
  else
    gemm_panels(job, launch);
}
