suite: android-uma
description: Does zero-copy pay on this device?

defaults:
  memory: [copy, map, uma, svm]
  scope: end-to-end
  iterations: auto
  noise: 2%
  max_time: 250ms

benchmarks:
  - benchmark: transfer
    sizes: {from: 64KiB, to: 16MiB, times: 16}
    params: {direction: [to-device, from-device]}

  - benchmark: vecmul
    sizes: [64K, 4M]
    tolerance: {rel: 1e-6, abs: 1e-12}
  - benchmark: dot
    sizes: 4M

  - benchmark: relu
    sizes: &frame 1080x1920 # an anchor, used again below
    precision: [fp32, fp16]
  - benchmark: conv2d
    sizes: *frame
    params: {k: [3, 7]}
  - {benchmark: lrn, sizes: *frame} # an entry on one line
  - {benchmark: maxpool, sizes: *frame}
  - {benchmark: softmax, sizes: *frame}
  - {benchmark: correlation2d, sizes: *frame}

  - {benchmark: fir, sizes: 1M}
  - {benchmark: wavelet, sizes: 2M}
  - {benchmark: buffer-copy, sizes: 8MiB}
  - {benchmark: cifar10, sizes: 256}

  - benchmark: fft
    sizes: 1024
    params: {batch: 1024}
  - benchmark: fft2d
    sizes: 1024
  - benchmark: fft-window
    sizes: 256K
    params: {window: 512, hop: 128}

  - benchmark: gemm
    sizes: [256, 1024]
    variant: [naive, tuned]
    exclude:
      - {variant: naive, size: 1024} # seconds for each iteration, on a slow device
