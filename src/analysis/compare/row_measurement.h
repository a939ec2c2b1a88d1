/* A row's figures, in the form in which they are compared. */
#ifndef ANALYSIS_COMPARE_ROW_MEASUREMENT_H
#define ANALYSIS_COMPARE_ROW_MEASUREMENT_H

#include "analysis/compare/verdict.h"
#include "results/row.h"

typedef enum { OF_VALUE, OF_TOTAL } row_figure;

/* Its middle is NaN unless the row has a positive figure. */
measurement row_measurement(const row *record, row_figure which, arena *pool);

/* speedup_between, for two rows. */
interval rows_speedup(const row *base, const row *other, row_figure which);

#endif
