/* Rows of format 1 do not record their work, so there it is recovered from the value and the kernel
 * time. */
#include "analysis/compare/work_change.h"

#include "analysis/descriptor.h"
#include "analysis/figures.h"

#include <math.h>

/* NaN if the row lacks either figure. */
static double work_of(const row *record) {
  double value = row_value(record).middle, time = row_number(record, COLUMN_KERNEL_MS);
  return time > 0 ? time * (row_measures_time(record) ? 1 / value : value) : NAN;
}

/* The relative error of work_of. The median of an even number of samples is the mean of two, and
   the mean of two rates is not quite the rate of their mean time. The gap grows with the square of
   the samples' spread, and is capped so that a noisy row cannot hide a large change of work. */
static double work_error(const row *record) {
  interval value = row_value(record);
  double spread = log(value.high / value.low);
  return fmin(0.02 + spread * spread / 4, 0.125);
}

/* NaN unless the work clearly differs. A transfer's value does not come from kernel time. */
static double work_ratio(const row *base, const row *other) {
  double ratio = row_number(other, COLUMN_WORK) / row_number(base, COLUMN_WORK);
  if (isnormal(ratio))
    return ratio != 1 && !row_is_transfer(base) ? ratio : NAN;
  ratio = work_of(other) / work_of(base);
  bool differs = fabs(log(ratio)) > work_error(base) + work_error(other);
  return differs && !row_is_transfer(base) ? ratio : NAN;
}

bool did_other_work(const row *base, const row *other) {
  return !rows_agree(base, other, ONLY(TUNING)) && (row_is_probe(base) || !row_is_built_in(base)) &&
         !isnan(work_ratio(base, other));
}

double work_count_change(const row *base, const row *other) {
  if (row_measures_time(base) || did_other_work(base, other))
    return NAN;
  /* A built-in benchmark's count can change only with the runner. */
  return row_is_built_in(base) && rows_agree(base, other, ONLY(RUNNER_VERSION))
             ? NAN
             : work_ratio(base, other);
}
