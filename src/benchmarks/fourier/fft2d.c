/* fft2d: the forward transform along both axes of an image. */
#include "benchmarks/fourier/fourier.h"
#include "benchmarks/fourier/tuned.h"
#include "benchmarks/fourier/verify.h"

static void plan(cls_job *job) {
  fourier_declare(job, job->size, job->size);
}

const cls_benchmark fft2d_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "fft2d",
    .summary = "The forward DFT along both axes",
    .size_kind = CLS_SIZE_IMAGE,
    .size_help = "rows by columns of complex points",
    .default_size = "1024",
    .precisions = CLS_FLOATS,
    .knobs = fourier_knobs,
    .variants = fourier_variants,
    .unit = CLS_UNIT_OPERATIONS,
    .work_help = "5 HW log2 HW operations",
    .tolerance_help = FOURIER_TOLERANCE_HELP,
    .broken_rule = fourier_broken_rule,
    .plan = plan,
    .verify = fourier_verify,
};
