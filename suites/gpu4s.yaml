# yaml-language-server: $schema=../schemas/suite.schema.json
#
# The 17 programs of GPU4S Bench. Each label names the program, and each comment gives its flags.
# For the unified memory of its -u, add `--set memory=map`.
suite: gpu4s
description: Every GPU4S Bench program, naive and tuned

defaults:
  variant: [naive, tuned]
  max_time: 500ms

benchmarks:
  - {label: cifar_10, benchmark: cifar10, sizes: 1}
  - {label: cifar_10_multiple, benchmark: cifar10, sizes: 1024} # -s 1024
  - label: convolution_2D_bench # -s 2048 -k 3, and -k 7
    benchmark: conv2d
    sizes: 2048
    params: {k: [3, 7]}
  - {label: correlation_2D, benchmark: correlation2d, sizes: 2048} # -s 2048
  - {label: fast_fourier_transform_2D_bench, benchmark: fft2d, sizes: 1024} # -s 1024

  # These two programs count real numbers, so their flags are twice our sizes.
  - {label: fast_fourier_transform_bench, benchmark: fft, sizes: 1M} # -s 2097152
  - label: fast_fourier_transform_window_bench # -s 4096 -w 64
    benchmark: fft-window
    sizes: 2048
    params: {window: 32}

  - label: finite_impulse_response_filter # -s 1048576 -k 64
    benchmark: fir
    sizes: 1M
    params: {taps: 64}
  - {label: LRN_bench, benchmark: lrn, sizes: 2048} # -s 2048

  # -s 512. The tensor variant is skipped on a device without matrix units.
  - {label: matrix_multiplication_bench, benchmark: gemm, sizes: 512}
  - {label: matrix_multiplication_bench_fp16, benchmark: gemm, sizes: 512, precision: fp16}
  - label: matrix_multiplication_tensor_bench
    benchmark: gemm
    sizes: 512
    precision: fp16
    variant: tensor

  - label: max_pooling_bench # -s 2048 -l 2
    benchmark: maxpool
    sizes: 2048
    params: {window: 2}
  - {label: memory_bandwidth_bench, benchmark: buffer-copy, sizes: 16MiB} # -s 2048
  - {label: relu_bench, benchmark: relu, sizes: 2048} # -s 2048
  - {label: softmax_bench, benchmark: softmax, sizes: 2048} # -s 2048
  - {label: wavelet_transform, benchmark: wavelet, sizes: 4M, precision: [fp32, int32]} # -s 4194304
