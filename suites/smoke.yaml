# yaml-language-server: $schema=../schemas/suite.schema.json
suite: smoke
description: Every benchmark once, at a small and awkward size. It takes seconds.
defaults:
  iterations: 3
  warmup: 1
benchmarks:
  - {benchmark: transfer, sizes: 100003, memory: all, params: {direction: [to-device, from-device]}}
  - {benchmark: vecmul, sizes: 100003}
  - {benchmark: dot, sizes: 100003}
  - {benchmark: relu, sizes: 67x131}
  - {benchmark: conv2d, sizes: 67x131}
  - {benchmark: gemm, sizes: 67x131x45}
  - {benchmark: global-bandwidth, sizes: 1000003, params: {op: [read, write, copy, triad], width: 4}}
  - {benchmark: fft, sizes: 512, params: {batch: 19}}
  - {benchmark: fft2d, sizes: 64x128}
  - {benchmark: fft-window, sizes: 500, params: {window: 32, hop: 3}}
  - {benchmark: correlation2d, sizes: 67x131}
  - {benchmark: fir, sizes: 10007}
  - {benchmark: lrn, sizes: 67x131}
  - {benchmark: maxpool, sizes: 67x131}
  - {benchmark: softmax, sizes: 67x131}
  - {benchmark: wavelet, sizes: 10006}
  - {benchmark: conv-layer, sizes: 19x23, params: {channels: 12, filters: 20}}
  - {benchmark: cifar10, sizes: 11}
  - {benchmark: preprocess, sizes: 66x130, params: {rows: 37, columns: 53}}
  - {benchmark: qgemm, sizes: 3x131x96}
  - {benchmark: attention, sizes: 3x131x24}
  - {benchmark: buffer-copy, sizes: 100003}
  - {benchmark: compute, params: {op: mad, width: 4}}
  - {benchmark: local-bandwidth, params: {width: 16}}
  - {benchmark: image-bandwidth, sizes: 67x131}
  - {benchmark: launch-latency, params: {kind: [dispatch, roundtrip, back-to-back]}}
  - {benchmark: memory-latency, sizes: 100003}
  - {benchmark: roofline, params: {intensity: 64}}
  - {benchmark: chain, stages: [{benchmark: relu, sizes: 64}, {benchmark: maxpool}]}
