benchmarks:
  - benchmark: kernel
    source: levels.cl
    entry: levels
    sizes: [1M]
    args:
      - {name: x, role: input, type: float, count: n}
      - {name: y, role: output, type: float, count: n}
      - name: wanted
        fields:
          - {name: gain, type: float, value: 1.5}
          - {name: limits, type: float2, value: [0, .inf]}
    global: n
    reference: unoptimized
