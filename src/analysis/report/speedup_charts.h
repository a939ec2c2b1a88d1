/* Charts of one comparison. */
#ifndef ANALYSIS_REPORT_SPEEDUP_CHARTS_H
#define ANALYSIS_REPORT_SPEEDUP_CHARTS_H

#include "analysis/compare/pairs.h"
#include "analysis/report/parts.h"

/* The overall mean and each benchmark's, of the total times or of the headline figures. */
void add_mean_speedups(report *self, const comparison *both, const char *title, bool is_total);

/* Each case's change and verdict, the worst first. */
void add_case_changes(report *self, const comparison *both);

/* "some are unverified", "some have a warning" or nothing, of the cases that have a speed-up. */
const char *comparison_doubts(const comparison *both);

#endif
