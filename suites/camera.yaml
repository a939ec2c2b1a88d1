# yaml-language-server: $schema=../schemas/suite.schema.json
#
# A camera pipeline as an application runs it. Frames arrive 30 times a second as NV12, are resized
# into a network's input, and go through its first layer without leaving the device. Between frames
# the device idles, which can make each one far slower than in a loop that runs back to back.
#
# The run ends with the memory mode to ship, its p99 latency, and its share of the frame's budget.
# Each case takes at least 200 frames, so each mode that the device has adds about a minute.
# For all modes, add --set memory=all.
suite: camera
description: Which memory mode should a camera pipeline ship?

benchmarks:
  - benchmark: chain
    rate: 30
    in_flight: [1, 2, 3]
    # The last three are what cameras and codecs hand out. A device that lacks one skips it.
    memory: [copy, uma, import, dma-buf, hardware-buffer]
    precision: fp16
    stages:
      - {benchmark: preprocess, sizes: [1080x1920, 2160x3840]} # to 640x640 pixels of RGB
      # It takes that size, and its three channels, from the stage before.
      - {benchmark: conv-layer, params: {filters: 16, stride: 2}}
