# yaml-language-server: $schema=../schemas/suite.schema.json
#
# Tokens a second for Llama 3.2 1B and Llama 3.1 8B, with 4-bit weights and an fp16 cache. A label's
# unit of work is one token: `weight` counts the layers that run a case, and for a prompt it is
# divided by the prompt's 512 tokens.
#
#   runner llm
#   runner llm --filter 'label=1B decode token'
suite: llm
description: >-
  Tokens a second, from the matrix products and attention, each timed alone with a cold cache. It
  leaves out norms, rotary embeddings, activations, writing the cache, sampling, and throttling.

x-1b-decode: &decode_1b {benchmark: qgemm, label: 1B decode token}
x-1b-prompt: &prompt_1b {benchmark: qgemm, label: 1B prompt token}
x-8b-decode: &decode_8b {benchmark: qgemm, label: 8B decode token}
x-8b-prompt: &prompt_8b {benchmark: qgemm, label: 8B prompt token}

defaults:
  precision: fp16
  scope: kernel
  cache: cold
  warmup: 1
  max_time: 300ms

# Each model has, in this order: the query and output, key and value, and gate and up projections,
# two of each in a layer; the down projection; attention; and the output head. The head's 128,256
# columns run in four parts, which keeps every buffer under 128 MiB. A prompt needs the head only
# for its last token.
benchmarks:
  # 16 layers, of width 2,048, with 32 heads of 64 that share 8 in the cache.
  - {<<: *decode_1b, weight: 32, sizes: [1x2048x2048, 1x512x2048, 1x8192x2048]}
  - {<<: *decode_1b, weight: 16, sizes: 1x2048x8192}
  - {<<: *decode_1b, weight: 16, sizes: 1x2048x64, benchmark: attention}
  - {<<: *decode_1b, weight: 4, sizes: 1x32064x2048}

  - {<<: *prompt_1b, weight: 0.0625, sizes: [512x2048x2048, 512x512x2048, 512x8192x2048]}
  - {<<: *prompt_1b, weight: 0.03125, sizes: 512x2048x8192}
  - {<<: *prompt_1b, weight: 0.03125, sizes: 512x512x64, benchmark: attention}
  - {<<: *prompt_1b, weight: 0.0078125, sizes: 1x32064x2048}

  # 32 layers, of width 4,096, with 32 heads of 128 that share 8 in the cache.
  - {<<: *decode_8b, weight: 64, sizes: [1x4096x4096, 1x1024x4096, 1x14336x4096]}
  - {<<: *decode_8b, weight: 32, sizes: 1x4096x14336}
  - {<<: *decode_8b, weight: 32, sizes: 1x2048x128, benchmark: attention}
  - {<<: *decode_8b, weight: 4, sizes: 1x32064x4096}

  - {<<: *prompt_8b, weight: 0.125, sizes: [512x4096x4096, 512x1024x4096, 512x14336x4096]}
  - {<<: *prompt_8b, weight: 0.0625, sizes: 512x4096x14336}
  - {<<: *prompt_8b, weight: 0.0625, sizes: 512x512x128, benchmark: attention}
  - {<<: *prompt_8b, weight: 0.0078125, sizes: 1x32064x4096}
