# yaml-language-server: $schema=../schemas/suite.schema.json
#
# A gate for driver and compiler updates. With both drivers at hand, let them take turns:
#
#   runner suites/regression.yaml --side old --side new:OCL_ICD_VENDORS=/opt/new/vendors -o ab.csv
#   runner diff ab.csv --by side --fail-on-regression
#
# Otherwise run it before and after the update, and diff the two files.
suite: regression
description: Has the driver become slower, or wrong?

defaults:
  scope: kernel
  # Up to 30 short rounds, each in a fresh process. A case stops sooner once it is precise enough.
  noise: 1%
  max_time: 3s

# Each launch lasts well beyond a fast GPU's cost of launching, which varies from run to run.
benchmarks:
  # Memory, in both common precisions.
  - {benchmark: vecmul, sizes: 8M}
  - {benchmark: vecmul, sizes: 12M, precision: fp16}
  - {benchmark: dot, sizes: 12M}
  - {benchmark: buffer-copy, sizes: 48MiB, variant: [naive, tuned]}

  # The compiler: plain kernels, register blocks, local memory, and the mathematical functions.
  - {benchmark: conv2d, sizes: 3072}
  - {benchmark: conv2d, sizes: 1080x1920, params: {k: 5}, variant: naive}
  - {benchmark: gemm, sizes: 512x512x256, variant: naive}
  - {benchmark: gemm, sizes: [1024, 1000x900x377]}
  - {benchmark: fir, sizes: 2M, params: {taps: 128}}
  - {benchmark: fft, sizes: 1024, params: {batch: 4096}}
  - {benchmark: fft2d, sizes: 2048}
  - {benchmark: relu, sizes: 3072}
  - {benchmark: maxpool, sizes: 4096}
  - {benchmark: lrn, sizes: 3072}
  - {benchmark: softmax, sizes: 3072}
  - {benchmark: correlation2d, sizes: 3072}
  - {benchmark: wavelet, sizes: 10M}
  - {benchmark: cifar10, sizes: 2048}
