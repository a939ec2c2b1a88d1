/* The time of several cases that run one after another. */
#ifndef ANALYSIS_COMPARE_SUM_H
#define ANALYSIS_COMPARE_SUM_H

#include "analysis/compare/row_measurement.h"
#include "results/row_list.h"

/* The figure that is a row's time in a sum: its kernels' with `scope: kernel`, where the data stays
   on the device, and else the whole iteration's. Frames that overlap share their time, so of those
   only the time between two counts. */
row_figure summed_figure(const row *record);

/* That time in ms, multiplied by the row's weight if it has one. */
double weighted_time(const row *record);

/* The sum of the rows' weighted times. Rows of one run share much of their noise, so the ends of
   their intervals are added too. */
measurement sum_times(row_list rows, arena *pool);

#endif
