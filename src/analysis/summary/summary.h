/* The tables that end a run, and that `runner summary` prints from files. */
#ifndef ANALYSIS_SUMMARY_SUMMARY_H
#define ANALYSIS_SUMMARY_SUMMARY_H

#include "analysis/grid.h"
#include "results/row_list.h"

/* Rows of different devices must have different `device` cells: see rows_with_device_names. */

/* Prints each case's winning modes, the best knobs of users' kernels, the probes' peaks (unless in
 * Markdown), chains' stages, which mode to use, and models' totals. Returns whether it printed
 * anything. */
bool summary_print(row_list rows, text_style style);

/* Prints the winning modes alone. */
void summary_print_csv(row_list rows, FILE *stream);

#endif
