/* Which of a user's kernels, and which of its knobs, are the fastest. */
#ifndef ANALYSIS_SUMMARY_KNOBS_H
#define ANALYSIS_SUMMARY_KNOBS_H

#include "analysis/grid.h"
#include "results/row_list.h"

/* Prints each variant's best knobs, for each case that has several variants or tunings. Returns
   whether there was such a case. */
bool print_best_knobs(row_list rows, text_style style, arena *pool);

/* Prints every tuning, the fastest first, for each case that has several. */
void print_knob_ranking(row_list rows, text_style style, arena *pool);

#endif
