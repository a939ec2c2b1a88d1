/* Chooses the kernels for a product. */
#include "benchmarks/algebra/gemm_product.h"

#include "benchmarks/algebra/gemm_panels.h"
#include "benchmarks/algebra/gemm_thin.h"
#include "benchmarks/algebra/gemm_tiled.h"

void gemm_record_product(cls_job *job, const gemm_product *product) {
  gemm_launch launch = gemm_launch_for(product);
  if (gemm_takes_thin(job, &launch))
    gemm_thin(job, launch);
  else if (cls_takes_cpu_path(job))
    gemm_panels(job, launch);
  else
    gemm_tiled(job, launch);
}
