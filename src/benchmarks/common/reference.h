/* Helpers and error bounds that several benchmarks' reference computations share. A sum's "scale"
   is the sum of its terms' magnitudes. */
#ifndef BENCHMARKS_COMMON_REFERENCE_H
#define BENCHMARKS_COMMON_REFERENCE_H

#include <clsuite.h>
#include <math.h>

/* Defines `void name parameters` as a call of `body` with the arguments that follow. Where the host
   has AVX, which a portable build may not assume, a copy compiled for it runs instead. That does
   the same operations in the same order, so the answers do not depend on the host. */
#ifdef __x86_64__
#define DEFINE_WITH_WIDE_VECTORS(name, parameters, body, ...)                                      \
  __attribute__((flatten, target("avx"))) static void name##_with_avx parameters {                 \
    body(__VA_ARGS__);                                                                             \
  }                                                                                                \
  void name parameters {                                                                           \
    (__builtin_cpu_supports("avx") ? name##_with_avx : body)(__VA_ARGS__);                         \
  }
#else
#define DEFINE_WITH_WIDE_VECTORS(name, parameters, body, ...)                                      \
  void name parameters {                                                                           \
    body(__VA_ARGS__);                                                                             \
  }
#endif

/* The default bound for sums of signed products, in roundoffs of the terms' total magnitude. Their
   partial sums grow only as the square root of the length, so the bound needs no length. */
enum { SUM_ROUNDINGS = 16 };

#define SUM_TOLERANCE_HELP                                                                         \
  "16 unit roundoffs of the scale, the sum of the terms' magnitudes; a run on -1, 0 and 1 must "   \
  "be exact"

/* The bound for such sums of generated inputs. Rounding toward zero shrinks every partial sum, so
   those errors add up: over `chain` additions, their standard deviation is 0.27 sqrt(chain) of that
   mode's roundoffs. */
static inline double generated_sum_roundings(const cls_job *job, double chain) {
  return SUM_ROUNDINGS + (cls_rounds_toward_zero(job) ? 2 * sqrt(chain) : 0);
}

/* The bound for these sums, in which up to `chain` terms are added in a row. A user's terms may be
   of one sign, and may repeat, so that every addition rounds the same way: each then costs a
   roundoff of the sum. Even where they cancel in the end, the partial sums may be large. */
static inline double sum_roundings(const cls_job *job, double chain, const double *sums,
                                   const double *scales, size_t count) {
  if (!job->has_supplied_inputs)
    return generated_sum_roundings(job, chain);
  double share = 0;
  for (size_t at = 0; at < count; at++)
    share = fmax(share, fabs(sums[at]) / scales[at]);
  return SUM_ROUNDINGS + 2 * sqrt(chain) + chain * share;
}

/* Adds weight x values to the sums, and the terms' magnitudes to the scales. */
static inline void add_terms(double *restrict sums, double *restrict scales,
                             const double *restrict values, double weight, size_t count) {
  for (size_t at = 0; at < count; at++) {
    double term = weight * values[at];
    sums[at] += term;
    scales[at] += fabs(term);
  }
}

/* The same for each of `taps` weights, over values that start one further along each time. In
   the run that must be exact, the scales are not needed and not updated. */
void add_filtered(const cls_job *job, double *sums, double *scales, const double *values,
                  const double *weights, size_t taps, size_t count);

/* Local response normalisation of x, given the sum of squares around it. */
static inline double lrn_response(double x, double squares) {
  double root = sqrt(2 + 0.001 * squares);
  return x / (root * sqrt(root));
}

/* Reads `count` values from position `first` of a line that starts at `start` and has `length`
   values. Positions outside the line read as zero. */
static inline void read_padded(cls_job *job, const char *buffer, uint64_t start, uint64_t length,
                               int64_t first, size_t count, double *values) {
  uint64_t from = first < 0 ? 0 : (uint64_t)first;
  int64_t end = first + (int64_t)count;
  uint64_t to = end < 0 ? 0 : cls_min((uint64_t)end, length);
  if (from >= to || to - from < count)
    memset(values, 0, count * sizeof *values);
  if (from < to)
    cls_read(job, buffer, start + from, (size_t)(to - from), values + ((int64_t)from - first));
}

#endif
