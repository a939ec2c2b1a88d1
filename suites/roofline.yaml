# yaml-language-server: $schema=../schemas/suite.schema.json
suite: roofline
description: The roofs of memory and arithmetic, and the way between. `runner report` draws them.
defaults:
  max_time: 250ms
benchmarks:
  - {benchmark: global-bandwidth, params: {op: copy}}
  - {benchmark: compute, precision: [fp32, fp64]}
  - benchmark: roofline
    precision: [fp32, fp64]
    params: {intensity: [0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, 128, 256]}
