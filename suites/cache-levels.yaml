# yaml-language-server: $schema=../schemas/suite.schema.json
suite: cache-levels
description: The latency of loads against the size of the data. `runner report` names the levels.
benchmarks:
  - benchmark: memory-latency
    sizes: [4KiB, 8KiB, 16KiB, 24KiB, 32KiB, 48KiB, 64KiB, 96KiB, 128KiB, 192KiB, 256KiB, 384KiB,
            512KiB, 768KiB, 1MiB, 1536KiB, 2MiB, 3MiB, 4MiB, 6MiB, 8MiB, 12MiB, 16MiB, 24MiB,
            32MiB, 48MiB, 64MiB, 96MiB, 128MiB, 256MiB]
    max_time: 250ms
