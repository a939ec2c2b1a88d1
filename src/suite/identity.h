/* When two cases are the same. Groups, resuming and the tuner all ask here. Each answer is a hash
   that is equal in every process and on every machine. */
#ifndef SUITE_IDENTITY_H
#define SUITE_IDENTITY_H

#include "plugin/case.h"

/* The case's group: cases that differ only in memory mode, variant or knobs. */
uint64_t group_key(const bench_case *item);

/* Cases that have the same inputs and the same right outputs. */
uint64_t problem_key(const bench_case *item);

/* Cases that also run the same kernels, and so differ in memory mode at most. */
uint64_t kernels_key(const bench_case *item);

/* All that decides the case's row, the way it is sampled included. */
uint64_t case_digest(const bench_case *item);

#endif
