description: The example plugin; run it with --plugin differences.so
benchmarks:
  - benchmark: differences
    params: {lag: [1, 1000]}
    memory: [copy, uma]
