# yaml-language-server: $schema=../schemas/suite.schema.json
#
# MobileNetV2 on one image of 224x224: its distinct layers, each weighted by how often the network
# runs it. The run ends with their total, and the frames a second that it allows.
#
#   runner vision
#   runner vision --set precision=fp16
#
# The rate is an upper bound. It leaves out the 10 residual additions, the average pool, and handing
# over the image; and each layer is timed alone, so its data is in the cache if it fits. Every layer
# here ends in a ReLU, where the network has ReLU6 or nothing.
suite: vision
description: >-
  MobileNetV2's frames a second. It leaves out the residual additions, the average pool, and handing
  over the image.

defaults:
  label: frame
  scope: kernel
  max_time: 500ms

benchmarks:
  - {benchmark: conv-layer, weight: 1, sizes: 224, params: {channels: 3, filters: 32, stride: 2}}
  - {benchmark: conv-layer, weight: 1, sizes: 112, params: {depthwise: 1, channels: 32}}
  - {benchmark: conv-layer, weight: 1, sizes: 112, params: {k: 1, channels: 32, filters: 16}}
  - {benchmark: conv-layer, weight: 1, sizes: 112, params: {k: 1, channels: 16, filters: 96}}
  - {benchmark: conv-layer, weight: 1, sizes: 112, params: {depthwise: 1, channels: 96, stride: 2}}
  - {benchmark: conv-layer, weight: 1, sizes: 56, params: {k: 1, channels: 96, filters: 24}}
  - {benchmark: conv-layer, weight: 2, sizes: 56, params: {k: 1, channels: 24, filters: 144}}
  - {benchmark: conv-layer, weight: 1, sizes: 56, params: {depthwise: 1, channels: 144}}
  - {benchmark: conv-layer, weight: 1, sizes: 56, params: {k: 1, channels: 144, filters: 24}}
  - {benchmark: conv-layer, weight: 1, sizes: 56, params: {depthwise: 1, channels: 144, stride: 2}}
  - {benchmark: conv-layer, weight: 1, sizes: 28, params: {k: 1, channels: 144, filters: 32}}
  - {benchmark: conv-layer, weight: 3, sizes: 28, params: {k: 1, channels: 32, filters: 192}}
  - {benchmark: conv-layer, weight: 2, sizes: 28, params: {depthwise: 1, channels: 192}}
  - {benchmark: conv-layer, weight: 2, sizes: 28, params: {k: 1, channels: 192, filters: 32}}
  - {benchmark: conv-layer, weight: 1, sizes: 28, params: {depthwise: 1, channels: 192, stride: 2}}
  - {benchmark: conv-layer, weight: 1, sizes: 14, params: {k: 1, channels: 192, filters: 64}}
  - {benchmark: conv-layer, weight: 4, sizes: 14, params: {k: 1, channels: 64, filters: 384}}
  - {benchmark: conv-layer, weight: 4, sizes: 14, params: {depthwise: 1, channels: 384}}
  - {benchmark: conv-layer, weight: 3, sizes: 14, params: {k: 1, channels: 384, filters: 64}}
  - {benchmark: conv-layer, weight: 1, sizes: 14, params: {k: 1, channels: 384, filters: 96}}
  - {benchmark: conv-layer, weight: 3, sizes: 14, params: {k: 1, channels: 96, filters: 576}}
  - {benchmark: conv-layer, weight: 2, sizes: 14, params: {depthwise: 1, channels: 576}}
  - {benchmark: conv-layer, weight: 2, sizes: 14, params: {k: 1, channels: 576, filters: 96}}
  - {benchmark: conv-layer, weight: 1, sizes: 14, params: {depthwise: 1, channels: 576, stride: 2}}
  - {benchmark: conv-layer, weight: 1, sizes: 7, params: {k: 1, channels: 576, filters: 160}}
  - {benchmark: conv-layer, weight: 3, sizes: 7, params: {k: 1, channels: 160, filters: 960}}
  - {benchmark: conv-layer, weight: 3, sizes: 7, params: {depthwise: 1, channels: 960}}
  - {benchmark: conv-layer, weight: 2, sizes: 7, params: {k: 1, channels: 960, filters: 160}}
  - {benchmark: conv-layer, weight: 1, sizes: 7, params: {k: 1, channels: 960, filters: 320}}
  - {benchmark: conv-layer, weight: 1, sizes: 7, params: {k: 1, channels: 320, filters: 1280}}
  # The classifier, on the pooled pixel.
  - {benchmark: conv-layer, weight: 1, sizes: 1, params: {k: 1, channels: 1280, filters: 1000}}
