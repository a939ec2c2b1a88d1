# yaml-language-server: $schema=../schemas/suite.schema.json
#
# Phones and fanless boards slow down as they heat up. This holds a load for two minutes at a time:
#
#   runner suites/sustained.yaml -o sustained.csv --samples samples.csv
#   runner report sustained.csv samples.csv -o sustained.html     # speed over time
suite: sustained
description: Does the speed hold under a long load?

defaults:
  scope: kernel
  rounds: 1 # one unbroken load
  noise: 0% # never stop early
  max_time: 2min
  warmup: 0 # the cold start belongs in the picture
  cooldown: 45C # start each load cool; the wait ends at `timeout`
  timeout: 3min

benchmarks:
  - {benchmark: gemm, sizes: 2048, label: arithmetic}
  - {benchmark: vecmul, sizes: 16M, label: memory}
