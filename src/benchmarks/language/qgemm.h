/* What qgemm's files share. */
#ifndef BENCHMARKS_LANGUAGE_QGEMM_H
#define BENCHMARKS_LANGUAGE_QGEMM_H

#include <clsuite.h>

enum { QGEMM_BLOCK = 32 }; /* weights that share a scale */

typedef struct {
  uint64_t m, n, k;
  uint64_t blocks; /* along K */
  uint64_t bits;
} qgemm_problem;

static inline qgemm_problem qgemm_problem_of(const cls_job *job) {
  return (qgemm_problem){job->size[0], job->size[1], job->size[2], job->size[2] / QGEMM_BLOCK,
                         cls_param(job, "bits")};
}

void qgemm_tuned(cls_job *job);

void qgemm_verify(cls_job *job);

#endif
