/* A row's figures, in the form in which they are compared. */
#ifndef ANALYSIS_COMPARE_ROW_MEASUREMENT_H
#define ANALYSIS_COMPARE_ROW_MEASUREMENT_H

#include "analysis/compare/verdict.h"
#include "results/row_list.h"

typedef enum {
  OF_VALUE,
  OF_TOTAL,
  OF_KERNEL,     /* `kernel_ms` */
  OF_THROUGHPUT, /* `frames_per_s` */
  OF_PERIOD      /* its inverse: the ms from the end of one frame to the end of the next */
} row_figure;

/* What decides between these ways to run a case from end to end: their time or, where none is paced
   and frames overlap in any, how many end each second. */
row_figure end_to_end_figure(row_list rows);

/* Its middle is NaN unless the row has a positive figure. Without a pool, the rounds are left
   out. */
measurement row_measurement(const row *record, row_figure which, arena *pool);

/* The end-to-end figure of each row. */
measurement *end_to_end_measurements(row_list rows, arena *pool);

/* Whether they were measured in the same rounds. */
bool rows_share_a_batch(const row *a, const row *b);

/* How many times as fast the host was for `other`, by the host probe. It is 1 where that is
   unknown, or has no bearing on the figure. */
double rows_host_speedup(const row *base, const row *other, row_figure which);

/* speedup_between for two rows, with the allowance for a busy host. */
interval rows_speedup(const row *base, const row *other, row_figure which);

#endif
