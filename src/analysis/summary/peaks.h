/* Prints each device's peak figures, from the probes' rows. */
#ifndef ANALYSIS_SUMMARY_PEAKS_H
#define ANALYSIS_SUMMARY_PEAKS_H

#include "results/row_list.h"

#include <stdio.h>

/* Prints nothing for a device on which no probe gave a figure. Returns whether it printed anything.
 */
bool print_peaks(FILE *stream, row_list rows);

#endif
