/* The two kinds of kernel behind the compute probe. */
#ifndef BENCHMARKS_PROBES_COMPUTE_H
#define BENCHMARKS_PROBES_COMPUTE_H

#include "benchmarks/probes/probe.h"

/* Beyond this many steps, a chain of halves would leave the range of exact integers. */
enum { MOST_STEPS = 4096, MOST_CHAINS = 32 };

/* Every op but mma: vectors that advance in independent chains. */
void record_chains(cls_job *job);
void verify_chains(cls_job *job);

void record_matrix(cls_job *job);
void verify_matrix(cls_job *job);

/* Whether the compiler is NVIDIA's kind. Others may accept inline PTX and crash on it later. */
static inline bool takes_ptx(const cls_job *job) {
  return cls_has_extension(job, "cl_nv_device_attribute_query");
}

#endif
