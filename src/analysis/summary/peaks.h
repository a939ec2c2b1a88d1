/* What the probes found of each device, on one screen. */
#ifndef ANALYSIS_SUMMARY_PEAKS_H
#define ANALYSIS_SUMMARY_PEAKS_H

#include "results/row_list.h"

#include <stdio.h>

/* Whether the summary has a use for the row, whatever its status. */
bool row_is_probe(const row *record);
bool row_is_transfer(const row *record);

/* Prints nothing for a device on which no probe gave a figure. */
void print_peaks(FILE *stream, row_list rows);

#endif
