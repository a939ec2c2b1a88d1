/* Finds out whether a device computes in halves, and derives the bound for such sums. */
#include "benchmarks/common/half_arithmetic.h"

#include <math.h>

/* NVIDIA's compiler takes halves without listing cl_khr_fp16, so a trial decides. */
void require_half_arithmetic(cls_job *job) {
  if (job->precision != CLS_FP16)
    cls_skip(job, "half arithmetic needs precision fp16");
  else if (!cls_builds(job, "common/half_trial.cl", "-DHALF_CHAIN"))
    cls_skip(job, "the device has no fp16 arithmetic");
  else if (strcmp(cls_knob_word(job, "path", "gpu"), "gpu") != 0)
    cls_skip(job, "only the kernels of path gpu have half arithmetic");
}

void define_math_type(cls_job *job) {
  if (computes_in_halves(job))
    cls_define(job, "HALF_CHAIN", HALF_CHAIN);
}

/* The error of a sum of n terms in chains of c, in roundoffs u of a half times the scale S.

   Whatever the inputs, a term passes through at most c + 1 roundings: of a decoded weight, of the
   product, and of the additions. Rounding toward zero makes each twice as large.

   Generated terms have random signs, and a deviation d of about 4 S / 3 n. The jth partial sum of a
   chain is then about d sqrt(j), and rounding it to nearest errs by 0.42 u of that, as a root mean
   square. All these errors together have a deviation of 0.4 r u S, where r = sqrt(c / n). Over many
   chains they are normal, and 4 r is ten deviations. One chain's error is itself in proportion to a
   random walk, so its tail is exponential, and takes 10 to be passed less than once in 10^12.

   Rounding toward zero also shrinks every partial sum, by 0.72 u of it on average. Those errors add
   up to a normal one with a deviation of 0.55 sqrt(c) r u S, of which seven are allowed. */
static double half_roundoffs(const cls_job *job, double terms, double chain) {
  bool truncates = job->device->halves_round_toward_zero;
  double worst = (chain + 1) * (truncates ? 2 : 1), r = sqrt(fmin(1, chain / terms));
  double likely = r * (4 + 6 * r + (truncates ? 4 * sqrt(chain) : 0));
  return job->has_supplied_inputs ? worst : fmin(worst, likely);
}

/* A product or a partial sum below 2^-14 is subnormal. It errs by up to their spacing, or by all of
   itself where those are flushed. Generated inputs give fewer than one such in 256 terms. */
static double underflow_error(const cls_job *job, double terms) {
  double count = job->has_supplied_inputs ? 2 * terms : fmin(2 * terms, 8 + terms / 256);
  return count * (job->device->flushes_half_subnormals ? 0x1p-14 : 0x1p-24);
}

half_bound half_sum_bound(const cls_job *job, uint64_t terms, uint64_t chain) {
  if (!computes_in_halves(job))
    return (half_bound){0, 0};
  double share = half_roundoffs(job, (double)terms, (double)chain) * cls_roundoff(CLS_FP16);
  double unit = cls_roundoff(CLS_FP32) * (cls_rounds_toward_zero(job) ? 2 : 1);
  return (half_bound){share / unit, underflow_error(job, (double)terms) / share};
}
