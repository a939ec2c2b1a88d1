/* From a case's rounds to its row. */
#ifndef RUN_RESULT_ROW_H
#define RUN_RESULT_ROW_H

#include "base/statistics.h"
#include "opencl/device.h"
#include "process/outcome.h"

/* The columns that are known before the case runs; `tuning` holds the pinned knobs. */
void row_describe_case(row *record, const bench_case *item, const device *target, arena *pool);

/* The rest. Only the last round can have failed. */
void row_add_outcomes(row *record, const bench_case *item, const outcome *rounds, size_t count,
                      arena *pool);

/* One round gives its median and that median's interval. Samples within a process are correlated
   and understate the noise, so several rounds give the trimmed mean of their medians with its
   interval, both taken in logarithms. */
interval series_estimate(const outcome *rounds, size_t count, series which);

#endif
