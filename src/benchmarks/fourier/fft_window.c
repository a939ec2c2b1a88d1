/* fft-window: the transform of each whole frame of a signal, without a taper. */
#include "benchmarks/fourier/fourier.h"
#include "benchmarks/fourier/tuned.h"
#include "benchmarks/fourier/verify.h"

static const char *broken_rule(const cls_job *job) {
  return job->size[0] < cls_param(job, "window") ? "the size must be at least the window" : NULL;
}

static void plan(cls_job *job) {
  fourier_shape shape = fourier_shape_of(job);
  fourier_declare(job, (uint64_t[]){job->size[0], 0}, (uint64_t[]){shape.count, shape.columns});
}

static const cls_key params[] = {
    {"window", "Samples in a frame", CLS_INTEGER, "64", 1, FOURIER_MOST_POINTS, CLS_ANY, NULL},
    {"hop", "Samples from one frame to the next", CLS_INTEGER, "1", 1, 1 << 30, CLS_ANY, NULL},
    {0}};

const cls_benchmark fft_window_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "fft-window",
    .summary = "The DFT of each frame of a sliding window",
    .size_kind = CLS_SIZE_COUNT,
    .size_help = "complex samples, at least the window",
    .default_size = "64K",
    .precisions = CLS_FLOATS,
    .params = params,
    .knobs = fourier_knobs,
    .variants = fourier_variants,
    .unit = CLS_UNIT_OPERATIONS,
    .work_help = "5 window log2 window operations for each frame",
    .tolerance_help = FOURIER_TOLERANCE_HELP,
    .broken_rule = broken_rule,
    .plan = plan,
    .verify = fourier_verify,
};
