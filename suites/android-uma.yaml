# yaml-language-server: $schema=../schemas/suite.schema.json
#
# Phones and boards have one memory for the CPU and the GPU, so copying a buffer to the device should
# be needless. Whether mapping it is really faster depends on the driver, the size and the work. This
# suite measures it, and the run ends with a table of the winning mode for each case.
#
# Copy this file to start a sweep of your own. `runner check FILE` lists its cases without running
# them, `runner list` names the benchmarks, and `runner describe NAME` explains one.
suite: android-uma
description: Does zero-copy pay on this device?

# Every entry inherits these, unless it says otherwise.
defaults:
  # copy: write and read commands. map: map a plain buffer. uma: map a buffer that the driver placed
  # in host memory. svm: shared virtual memory. usm: Intel's unified shared memory. import: the host's
  # own array, on a Mali. dma-buf, hardware-buffer: what cameras and codecs hand out.
  # A mode that the device lacks gives skipped rows, and costs no time.
  # There are also pinned, hostptr, svm-fine and svm-system; `all` means every mode.
  memory: [copy, map, uma, svm, usm-host, usm-shared, usm-device, import, dma-buf, hardware-buffer]
  # Time the whole trip: the host fills the inputs, hands them over, and reads the outputs.
  scope: end-to-end
  # Each case runs in five to ten rounds, in fresh processes, and the modes take turns in each.
  # Rounds end once the figures are known to within `noise`, or `max_time` is spent on samples.
  iterations: auto
  noise: 2%
  max_time: 150ms

# An entry runs every combination of its lists. No case here needs more than 512 MiB in all.
benchmarks:
  # The hand-over alone. K, M and G are powers of 1024, and a range is from, to, and times or plus.
  - benchmark: transfer
    sizes: {from: 64KiB, to: 16MiB, times: 16}
    params: {direction: [to-device, from-device]}

  # Little arithmetic for each byte: here the memory mode decides the speed.
  - benchmark: vecmul
    sizes: [64K, 4M]
    # Each output is checked against a bound that suits the precision. You can set your own.
    tolerance: {rel: 1e-6, abs: 1e-12}
  - benchmark: dot
    sizes: 4M

  # A camera frame, as rows x columns. fp16 is half storage, and runs on any device.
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

  # Signals, a copy within the device, and a small network over 256 images.
  - {benchmark: fir, sizes: 1M}
  - {benchmark: wavelet, sizes: 2M}
  - {benchmark: buffer-copy, sizes: 8MiB}
  - {benchmark: cifar10, sizes: 256}

  # Transforms count complex points.
  - benchmark: fft
    sizes: 1024
    params: {batch: 1024}
  - benchmark: fft2d
    sizes: 1024
  - benchmark: fft-window
    sizes: 256K
    params: {window: 512, hop: 128}

  # Much arithmetic for each byte: the mode matters less as the size grows. Sizes are n or MxNxK.
  - benchmark: gemm
    sizes: [256, 1024]
    variant: [naive, tuned]
    exclude:
      - {variant: naive, size: 1024} # seconds for each iteration, on a slow device
