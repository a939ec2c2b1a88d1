/* Tells when two rows of one case count different amounts of work in an iteration. */
#ifndef ANALYSIS_COMPARE_WORK_CHANGE_H
#define ANALYSIS_COMPARE_WORK_CHANGE_H

#include "results/row.h"

/* A probe calibrates how much it does in an iteration, and records that under `tuning`. Where two
   rows differ in that, their values can be compared, but their total times cannot. */
bool did_other_work(const row *base, const row *other);

/* If the same work is counted differently, as after a suite's `flops` was corrected, returns the
   other's count divided by the base's; else NaN. Their times can be compared, but not their values.
 */
double work_count_change(const row *base, const row *other);

#endif
