benchmarks:
  - benchmark: kernel
    source: zoom.cl
    entry: zoom
    sizes: [1080x1920]
    memory: [copy, uma]
    args:
      - {name: photo, role: input, image: 2d, channels: rgba, type: unorm8, shape: [h, w]}
      - {name: lookup, sampler: {coordinates: normalized, edge: clamp-to-edge, filter: linear}}
      - {name: zoomed, role: output, image: 2d, channels: rgba, type: unorm8, shape: [h, w]}
      - {name: factor, type: float, value: 1.5}
    global: [w, h]
    work: {frames: 1}
    reference: unoptimized
