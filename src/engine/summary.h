/* From a case's rounds to its row. */
#ifndef ENGINE_SUMMARY_H
#define ENGINE_SUMMARY_H

#include "base/statistics.h"
#include "engine/outcome.h"
#include "opencl/device.h"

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
