# yaml-language-server: $schema=../schemas/suite.schema.json
#
# A gate for driver and compiler updates:
#
#   runner suites/regression.yaml -o before.csv
#   runner suites/regression.yaml -o after.csv      # after the update
#   runner diff before.csv after.csv --fail-on-regression
suite: regression
description: Has the driver become slower, or wrong?

defaults:
  scope: kernel
  # Runs differ more than one process's samples do. Many short rounds, each in a fresh process and
  # spread over the whole run, put that difference into the intervals.
  rounds: 10
  noise: 1%
  max_time: 80ms

benchmarks:
  # Memory, in both common precisions.
  - {benchmark: vecmul, sizes: 4M, precision: [fp32, fp16]}
  - {benchmark: dot, sizes: 4M}
  - {benchmark: buffer-copy, sizes: 32MiB, variant: [naive, tuned]}

  # The compiler: plain kernels, register blocks, local memory, and the mathematical functions.
  - {benchmark: conv2d, sizes: 1080x1920, params: {k: [3, 7]}}
  - {benchmark: gemm, sizes: 256, variant: naive}
  - {benchmark: gemm, sizes: [512, 1000x300x77]}
  - {benchmark: fir, sizes: 1M}
  - {benchmark: fft, sizes: 1024, params: {batch: 512}}
  - {benchmark: fft2d, sizes: 512}
  - {benchmark: relu, sizes: 2048}
  - {benchmark: maxpool, sizes: 2048}
  - {benchmark: lrn, sizes: 1080x1920}
  - {benchmark: softmax, sizes: 1080x1920}
  - {benchmark: correlation2d, sizes: 1080x1920}
  - {benchmark: wavelet, sizes: 2M}
  - {benchmark: cifar10, sizes: 256}
