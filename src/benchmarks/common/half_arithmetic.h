/* The variant `half`: fp16 that multiplies and adds in halves too, and the bound of its sums. */
#ifndef BENCHMARKS_COMMON_HALF_ARITHMETIC_H
#define BENCHMARKS_COMMON_HALF_ARITHMETIC_H

#include <clsuite.h>

/* The most terms of a long sum that are added up in a half, before that moves into a float. A sum
   of so many of the exact run's terms, which are at most 8, is still exact. */
enum { HALF_CHAIN = 128 };

#define HALF_SUMMARY "As tuned on a GPU, but with arithmetic on halves and a wider bound; fp16 only"

#define HALF_TOLERANCE_HELP                                                                        \
  ". In the variant half, up to 10 roundoffs of a half, and fewer for sums of over 128 terms"

static inline bool computes_in_halves(const cls_job *job) {
  return strcmp(job->variant, "half") == 0;
}

/* Skips the case unless it can compute in halves. Only the GPU's kernels do, so it sets `path`. */
void require_half_arithmetic(cls_job *job);

/* In that variant, defines HALF_CHAIN for the current program. */
void define_math_type(cls_job *job);

/* What half arithmetic adds to a bound. Outside that variant both are 0. */
typedef struct {
  double roundings;   /* in the unit of cls_expectation */
  double least_scale; /* adds to each sum's scale, for terms that underflow */
} half_bound;

/* For sums that have at least `terms` terms, of which at most `chain` are added up in one half. */
half_bound half_sum_bound(const cls_job *job, uint64_t terms, uint64_t chain);

#endif
