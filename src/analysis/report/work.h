/* Recomputes a row's operation and byte counts, for the roofline chart. */
#ifndef ANALYSIS_REPORT_WORK_H
#define ANALYSIS_REPORT_WORK_H

#include "plugin/registry.h"
#include "results/row.h"

/* False if the row's benchmark is unknown here, or its case is not one that it could have run. */
bool case_work(const registry *known, const row *record, double *operations, double *bytes);

#endif
