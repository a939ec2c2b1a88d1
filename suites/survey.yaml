# yaml-language-server: $schema=../schemas/suite.schema.json
#
# Every application in every precision, naive and tuned, at a small, an odd and a large size. It shows
# where a device, or a kernel, falls short. Expect ten minutes on a CPU.
#
#   runner suites/survey.yaml -o survey.csv && runner diff survey.csv --by variant
#
# In the source tree, build-aux/survey gives each row's share of the roofline.
suite: survey
description: Every application, precision and variant at sizes that nobody tuned for

x-with-int32: &with_int32 {precision: [fp16, fp32, fp64, int32]}
x-without-fp64: &without_fp64 {precision: [fp16, fp32]}
x-vectors: &vectors [5003, 700001, 23000009]
x-images: &images [61x97, 613x1021, 3907x5903]

defaults:
  scope: kernel
  precision: [fp16, fp32, fp64]
  variant: [naive, tuned]
  noise: 2%
  max_time: 60ms

benchmarks:
  - {benchmark: vecmul, sizes: *vectors, <<: *with_int32}
  - {benchmark: dot, sizes: *vectors, <<: *with_int32}
  - {benchmark: wavelet, sizes: [5002, 700002, 23000010], <<: *with_int32}
  - {benchmark: buffer-copy, sizes: [20011, 2800003, 92000039]}
  - {benchmark: relu, sizes: *images, <<: *with_int32}
  - {benchmark: maxpool, sizes: *images, params: {window: [2, 3]}, <<: *with_int32}
  - {benchmark: lrn, sizes: *images, params: {span: [1, 5]}}
  - {benchmark: softmax, sizes: *images, params: {axis: [all, row]}}
  - {benchmark: correlation2d, sizes: *images}
  - {benchmark: conv2d, sizes: *images, params: {k: 5}}
  - {benchmark: fir, sizes: [5003, 700001, 7000003], params: {taps: 37}}
  - {benchmark: cifar10, sizes: [3, 101, 3001]}
  - {benchmark: preprocess, sizes: 62x98, params: {rows: 47, columns: 53}, <<: *without_fp64}
  - {benchmark: preprocess, sizes: 1214x2042, params: {rows: 613, columns: 701}, <<: *without_fp64}
  - {benchmark: preprocess, sizes: 2906x3902, params: {rows: 2003, columns: 3001}, <<: *without_fp64}
  - benchmark: conv-layer
    sizes: [13x17, 97x131]
    params: {channels: 72, filters: 88, k: [1, 3]}
    <<: *without_fp64
  - benchmark: conv-layer
    sizes: [61x97, 613x1021]
    params: {channels: 3, filters: 24, stride: 2}
    <<: *without_fp64
  - benchmark: conv-layer
    sizes: [13x17, 401x613]
    params: {channels: 72, depthwise: 1, stride: [1, 2]}
    <<: *without_fp64
  - benchmark: qgemm
    sizes: [1x1013x1056, 3x5003x3104, 131x1013x1056]
    params: {bits: [4, 8]}
    <<: *without_fp64
  - benchmark: attention
    sizes: [1x613x80, 1x9001x96, 301x401x80]
    params: {heads: 24, kv_heads: 6}
    <<: *without_fp64
  - {benchmark: fft, sizes: [32, 2048, 256K], params: {batch: 23}}
  - {benchmark: fft, sizes: [1000, 4099, 4800], params: {batch: 601}}
  - {benchmark: fft2d, sizes: [32x64, 256x1024, 1080x1920, 4096x1024]}
  - {benchmark: fft-window, sizes: [1009, 50021, 1000003], params: {window: 128, hop: 24}}
  - {benchmark: fft-window, sizes: 1000003, params: {window: 400, hop: 160}}
  - benchmark: gemm
    sizes: [61x97x43, 613x401x307, 1901x2203x1511]
    <<: *with_int32
    exclude: [{variant: naive, size: 1901x2203x1511}] # minutes on a CPU
  - benchmark: gemm
    sizes: [61x97x43, 613x401x307, 1901x2203x1511]
    precision: [fp16, fp64]
    variant: tensor
