/* Benchmarks that run one after another on the device, as `benchmark: chain` lists them. */
#ifndef CHAIN_CHAIN_H
#define CHAIN_CHAIN_H

#include "plugin/job.h"

typedef struct {
  const char *name;  /* unique in its chain; leads the names of its buffers, parameters and knobs */
  bench_case item;   /* the stage as a case of its own */
  bool has_own_size; /* what it is given does not imply its size */
} chain_stage;

/* Each choice of stages is a benchmark of its own. Its knobs are those of its stages. */
typedef struct {
  cls_benchmark benchmark; /* first, so that a case's benchmark pointer casts to this */
  cls_variant variants[2];
  cls_key knobs[MAX_KNOBS + 1];
  struct {
    uint8_t stage, knob;
  } knob_owners[MAX_KNOBS];
  knob_set pins;
  chain_stage *stages;
  size_t stage_count;
  const char *stage_names; /* conv2d+relu */
  const char *params;      /* the text of that column */
  const char *skip_reason; /* of the first stage that has one, or empty */
  const void *origin;      /* the same for all the chains of one entry of a suite */
} chain;

/* What the registry holds, and what each chain's descriptor starts from. */
extern const cls_benchmark chain_benchmark;

static inline bool benchmark_is_chain(const cls_benchmark *benchmark) {
  return benchmark->plan == chain_benchmark.plan;
}

/* Not for the registry's own descriptor, which is no part of a chain. */
static inline const chain *chain_of(const cls_benchmark *benchmark) {
  return (const chain *)benchmark;
}

/* One stage of a chain's case, with its share of the chain's `knobs` pinned. */
bench_case chain_stage_case(const bench_case *item, size_t stage, const knob_set *knobs);

/* Whether it is a user's kernel, or a chain with one for a stage. */
bool runs_users_kernel(const cls_benchmark *benchmark);

/* The same for a user's kernel whose right outputs come from files. */
bool expects_files(const cls_benchmark *benchmark);

#endif
