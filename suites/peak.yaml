# yaml-language-server: $schema=../schemas/suite.schema.json
suite: peak
description: The device's limits. Every test of clpeak, verified, and ending in a summary.
x-widths: &widths [1, 2, 4, 8, 16]
defaults:
  # Calibrating and checking have warmed the device up by the time that sampling starts.
  warmup: 0
  max_time: 25ms
benchmarks:
  - {benchmark: compute, precision: [fp16, fp32, fp64, int8, int16, int32, int64], params: {width: *widths}}
  - {benchmark: compute, precision: int32, params: {op: mad24, width: *widths}}
  - {benchmark: compute, precision: int8, params: {op: dot4, width: *widths}}
  - {benchmark: compute, precision: fp16, params: {op: mixed, width: *widths}}
  - {benchmark: compute, precision: [fp16, fp64, int8], params: {op: mma}}
  - {benchmark: global-bandwidth, sizes: 256MiB, params: {op: read}, max_time: 100ms}
  - {benchmark: global-bandwidth, sizes: 128MiB, params: {op: [write, copy, triad]}, max_time: 100ms}
  - {benchmark: local-bandwidth, params: {width: *widths}}
  - {benchmark: image-bandwidth}
  # clpeak's four commands, and the same from pinned memory, which shows what the link can carry.
  - &transfers
    benchmark: transfer
    sizes: 32MiB
    memory: copy
    params: {direction: [to-device, from-device], blocking: [1, 0]}
    max_time: 60ms
  # In uma, the phase columns hold clpeak's map, unmap and memcpy lines.
  - {<<: *transfers, memory: [pinned, uma], params: {direction: [to-device, from-device]}}
  - {benchmark: launch-latency, params: {kind: [dispatch, roundtrip, back-to-back]}, warmup: auto}
