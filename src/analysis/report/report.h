/* One self-contained HTML page of results. */
#ifndef ANALYSIS_REPORT_REPORT_H
#define ANALYSIS_REPORT_REPORT_H

#include "analysis/report/input.h"

/* The first bytes of every page, by which report knows a file as its own earlier output. */
extern const char report_opening[];

void report_add_page(text *page, const report_input *input);

#endif
