/* Findings for people and for spreadsheets. */
#ifndef ANALYSIS_TREND_PRINT_H
#define ANALYSIS_TREND_PRINT_H

#include "analysis/grid.h"
#include "analysis/trend/findings.h"

void trend_print(const findings *found, text_style style);
void trend_print_csv(const findings *found, FILE *stream);

#endif
