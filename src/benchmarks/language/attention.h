/* What attention's files share. */
#ifndef BENCHMARKS_LANGUAGE_ATTENTION_H
#define BENCHMARKS_LANGUAGE_ATTENTION_H

#include <clsuite.h>
#include <math.h>

typedef struct {
  uint64_t queries, positions, width;
  uint64_t heads, kv_heads;
  uint64_t share; /* query heads for each cache head */
  uint64_t rows;  /* of each cache head: `share` for each query */
} attention_problem;

static inline attention_problem attention_problem_of(const cls_job *job) {
  uint64_t heads = cls_param(job, "heads"), kv_heads = cls_param(job, "kv_heads");
  return (attention_problem){.queries = job->size[0],
                             .positions = job->size[1],
                             .width = job->size[2],
                             .heads = heads,
                             .kv_heads = kv_heads,
                             .share = heads / kv_heads,
                             .rows = job->size[0] * (heads / kv_heads)};
}

/* Begins a program, with the definitions of kernels/language/attention_rows.cl. */
static inline void attention_program(cls_job *job, const attention_problem *p, const char *file) {
  cls_program(job, file);
  cls_define(job, "D", p->width);
  cls_define(job, "SHARE", p->share);
  cls_options(job, "-DSCORE_FACTOR=%.8ef", 1 / sqrt((double)p->width));
}

void attention_tuned(cls_job *job);

void attention_verify(cls_job *job);

#endif
