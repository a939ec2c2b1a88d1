# yaml-language-server: $schema=../schemas/suite.schema.json
suite: transfer
description: What it costs to hand bytes to the device and back, by size and memory mode.
benchmarks:
  - benchmark: transfer
    sizes: {from: 4KiB, to: 256MiB, times: 4}
    memory: all
    params: {direction: [to-device, from-device]}
    max_time: 200ms
