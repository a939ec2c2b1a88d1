description: One kernel of your own, checked against a plain one
benchmarks:
  - benchmark: kernel
    label: saxpy
    source: saxpy.cl
    entry: saxpy
    sizes: [1M, 16M]
    params: {scale: 2.5}
    tuning: {group: [64, 256]}
    args:
      - {name: x, role: input, type: float, count: n}
      - {name: y, role: in-out, type: float, count: n}
      - {name: a, type: float, value: scale}
      - {name: len, type: int, value: n}
    global: round_up(n, group)
    local: group
    work: {flops: 2 * n, bytes: 12 * n}
    reference: {entry: saxpy_plain, global: n}
    tolerance: 1e-5
