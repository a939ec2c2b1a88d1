description: Sizes whose elements, bytes or operations do not fit in 32 bits. They are only counted.
benchmarks:
  - {benchmark: transfer, sizes: [3G, 5G]}
  - {benchmark: vecmul, sizes: [1G, 5G]}
  - {benchmark: dot, sizes: [1G, 5G]}
  - {benchmark: relu, sizes: [40000, 70000]}
  - {benchmark: conv2d, sizes: [40000, 70000]}
  - {benchmark: gemm, sizes: [2048, 70000]}
