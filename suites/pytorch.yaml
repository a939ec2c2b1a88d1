# yaml-language-server: $schema=../schemas/suite.schema.json
#
# Cases that NVIDIA's own libraries run too, at sizes for a large GPU. In the source tree, this times
# each through PyTorch as well, on the same card:
#
#   build-aux/compare-pytorch build/runner suites/pytorch.yaml --turns 3
suite: pytorch
description: Cases to compare with CUDA's libraries, on a large GPU
x-tensor: &tensor {benchmark: gemm, variant: tensor, precision: fp16}
defaults:
  scope: kernel
benchmarks:
  - {<<: *tensor, sizes: 4096, params: {trans_a: [0, 1], trans_b: [0, 1]}}
  - {<<: *tensor, sizes: [8192, 1536x5120x2560, 512x4096x4096]}
  - {benchmark: gemm, sizes: [4096, 613x401x307]}
  - {benchmark: gemm, sizes: 1x4096x4096, precision: [fp32, fp16]}
  # Twenty shapes, drawn evenly in the logarithm from 64 to 8192.
  - benchmark: gemm
    sizes: [7793x640x6853, 140x2194x449, 1613x626x3423, 176x7040x4897, 299x671x232, 2580x5825x211, 5642x149x512]
    params: {trans_a: 0, trans_b: 0}
    label: random
  - benchmark: gemm
    sizes: [129x2451x5597, 136x3379x117]
    params: {trans_a: 0, trans_b: 1}
    label: random
  - benchmark: gemm
    sizes: [142x1818x1394, 2934x69x5912, 8096x2305x4468, 6642x880x1855, 969x964x421, 2086x7912x710, 925x2414x188, 1700x5011x6691]
    params: {trans_a: 1, trans_b: 0}
    label: random
  - benchmark: gemm
    sizes: [4747x467x377, 154x146x347, 6794x1123x4647]
    params: {trans_a: 1, trans_b: 1}
    label: random
  - {benchmark: fft2d, sizes: [1080x1920, 2160x3840]}
  - {benchmark: fft, sizes: 1000, params: {batch: 16384}}
  - {benchmark: fft, sizes: [4800, 4099], params: {batch: 4096}}
  - benchmark: qgemm
    precision: fp16
    sizes: [1x4096x4096, 1x14336x4096, 1x128256x4096, 8x14336x4096, 512x14336x4096]
  - {benchmark: conv-layer, sizes: 320, params: {channels: 32, depthwise: 1}}
  - {benchmark: conv-layer, sizes: 160, params: {channels: 144, depthwise: 1, batch: [1, 16]}}
  - {benchmark: conv-layer, sizes: 160, params: {channels: 24, filters: 144, k: 1}}
  - {benchmark: conv-layer, sizes: 40, params: {channels: 576, filters: 96, k: 1}}
  - {benchmark: conv-layer, sizes: 640, params: {channels: 3, filters: 32, stride: 2}}
  - {benchmark: conv-layer, sizes: 80, params: {channels: 128, filters: 128}}
  - {benchmark: attention, sizes: [1x4096x128, 1x32768x128, 2048x2048x128], precision: fp16}
  # Bound by memory, or nearly.
  - {benchmark: relu, sizes: 4096}
  - {benchmark: maxpool, sizes: 4096}
  - {benchmark: softmax, sizes: 4096, params: {axis: [all, row]}}
  - {benchmark: conv2d, sizes: 4096, params: {k: [3, 7]}}
  - {benchmark: fir, sizes: 16M}
  - {benchmark: vecmul, sizes: 16M}
  - {benchmark: dot, sizes: 16M}
