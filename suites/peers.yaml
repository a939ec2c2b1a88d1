# yaml-language-server: $schema=../schemas/suite.schema.json
#
# The tuned kernels beside the OpenCL libraries, on the same inputs, checks and clock. A library
# whose plugin was not built gives skipped rows, which say what to install.
#
#   runner suites/peers.yaml -o peers.csv && runner diff peers.csv --by variant
suite: peers
description: How do the tuned kernels compare with the libraries?
defaults:
  scope: kernel
  max_time: 500ms
benchmarks:
  # Round, ragged, and skinny both ways.
  - benchmark: gemm
    variant: [clblast, tuned]
    sizes: [256, 1000, 1024, 2048, 64x4096x1024, 128x128x16384]
  - benchmark: gemm
    variant: [clblast, tuned]
    sizes: 1024
    precision: fp64
  - benchmark: gemm
    variant: [clblast, tuned]
    sizes: 777x1301x555
    params: {trans_b: 1, beta: 1}
  # A network's layers: pointwise, dense and depthwise.
  - benchmark: conv-layer
    variant: [clblast, tuned]
    sizes: 56x56
    params: {channels: 128, filters: 128, k: [1, 3]}
  - benchmark: conv-layer
    variant: [clblast, tuned]
    sizes: 112x112
    params: {depthwise: 1}
  # Many short transforms (4099 is prime, which clFFT skips), a long one, images, and frames.
  - benchmark: fft
    variant: &transforms [clfft, vkfft, tuned]
    sizes: 1024
    params: {batch: 2048}
  - benchmark: fft
    variant: *transforms
    sizes: [1000, 4099, 4800]
    params: {batch: 512}
  - benchmark: fft
    variant: *transforms
    sizes: 1M
    precision: [fp32, fp64]
  - benchmark: fft2d
    variant: *transforms
    sizes: [1024, 1080x1920]
  - benchmark: fft-window
    variant: *transforms
    sizes: 1M
    params: {window: 512, hop: 128}
