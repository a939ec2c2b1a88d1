/* fft: the forward transform of each of a batch of signals. */
#include "benchmarks/fourier/fourier.h"
#include "benchmarks/fourier/tuned.h"
#include "benchmarks/fourier/verify.h"

static void plan(cls_job *job) {
  uint64_t n = job->size[0], batch = cls_param(job, "batch");
  const uint64_t shape[2] = {batch > 1 ? batch : n, batch > 1 ? n : 0};
  fourier_declare(job, shape, shape);
}

static const cls_key params[] = {
    {"batch", "Signals, one after another", CLS_INTEGER, "1", 1, 1 << 30, CLS_ANY, NULL}, {0}};

const cls_benchmark fft_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "fft",
    .summary = "The forward DFT, unscaled and in natural order",
    .size_kind = CLS_SIZE_COUNT,
    .size_help = "complex points",
    .default_size = "1M",
    .precisions = CLS_FLOATS,
    .params = params,
    .knobs = fourier_knobs,
    .variants = fourier_variants,
    .unit = CLS_UNIT_OPERATIONS,
    .work_help = "5 n log2 n operations for each signal",
    .tolerance_help = FOURIER_TOLERANCE_HELP,
    .broken_rule = fourier_broken_rule,
    .plan = plan,
    .verify = fourier_verify,
};
