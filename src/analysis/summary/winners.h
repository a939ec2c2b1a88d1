/* Which memory mode wins each case end to end. */
#ifndef ANALYSIS_SUMMARY_WINNERS_H
#define ANALYSIS_SUMMARY_WINNERS_H

#include "results/row_list.h"

#include <stdio.h>

/* Prints nothing unless some case was measured end to end in two modes or more. */
void print_winning_modes(FILE *stream, row_list rows);

#endif
