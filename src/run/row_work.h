/* The work behind a row, which results do not record. */
#ifndef RUN_ROW_WORK_H
#define RUN_ROW_WORK_H

#include "plugin/registry.h"
#include "results/row.h"

/* False if the row's benchmark is unknown here, or its case is not one that it could have run. */
bool case_work(const registry *known, const row *record, double *operations, double *bytes);

#endif
