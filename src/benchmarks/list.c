/* Registers the built-in benchmarks, in the order of `runner list`. */
#include "benchmarks/list.h"

/* clang-format off */
#define EACH_BENCHMARK(X) \
  X(vecmul) \
  X(dot) \
  X(gemm) \
  X(conv2d) \
  X(fft) \
  X(fft2d) \
  X(fft_window) \
  X(relu) \
  X(compute) \
  X(global_bandwidth) \
  X(correlation2d) \
  X(fir) \
  X(lrn) \
  X(maxpool) \
  X(softmax) \
  X(wavelet) \
  X(conv_layer) \
  X(cifar10) \
  X(preprocess) \
  X(qgemm) \
  X(attention) \
  X(buffer_copy) \
  X(local_bandwidth) \
  X(image_bandwidth) \
  X(transfer) \
  X(launch_latency) \
  X(memory_latency) \
  X(roofline) \
  X(kernel) \
  X(chain) \
  /* the end */
/* clang-format on */

#define DECLARE(name) extern const cls_benchmark name##_benchmark;
#define ADDRESS(name) &name##_benchmark,
EACH_BENCHMARK(DECLARE)

static const cls_benchmark *const benchmarks[] = {EACH_BENCHMARK(ADDRESS) NULL};

const cls_plugin builtin_benchmarks = {CLS_INTERFACE_VERSION, benchmarks, NULL};
