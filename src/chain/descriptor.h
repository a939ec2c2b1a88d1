/* Makes the descriptor of one chain, and the names by which results know it and its stages. */
#ifndef CHAIN_DESCRIPTOR_H
#define CHAIN_DESCRIPTOR_H

#include "chain/chain.h"

/* The benchmark's name, or that of a user's kernel. If one of the `count` earlier names is the
   same, a number is added: relu, relu#2. */
const char *chain_name_stage(const cls_benchmark *benchmark, const char *const *earlier,
                             size_t count, arena *pool);

/* For a name such as conv2d.k, gives k if the stage is conv2d, and else NULL. */
const char *name_within_stage(const char *stage, const char *name);

/* The stages are copied. `build_options` are the chain's own. NULL if the stages pin more knobs
   than a case can have. */
chain *chain_describe(const chain_stage *stages, size_t count, const char *build_options,
                      arena *pool);

/* Gives a case of the chain what its stages decide: parameters, pinned knobs, and any skip. */
void chain_complete_case(bench_case *item);

#endif
