description: Two kernels with a scratch buffer between them
benchmarks:
  - benchmark: kernel
    source: blur.cl
    sizes: [1080x1920]
    precision: [fp32, fp64]
    memory: [copy, uma]
    params: {RADIUS: 2}
    tuning: {GROUP: 64}
    args:
      - {name: image, role: input, type: real, shape: [h, w], range: [0, 255]}
      - {name: across, role: scratch, type: real, shape: [h, w]}
      - {name: blurred, role: output, type: real, shape: [h, w]}
      - {name: height, type: int, value: h}
      - {name: width, type: int, value: w}
    global: [round_up(w, GROUP), h]
    local: [GROUP, 1]
    launches:
      - {entry: rows, args: [image, across, height, width]}
      - {entry: columns, args: [across, blurred, height, width]}
    reference: {entry: direct, global: [w, h]}
