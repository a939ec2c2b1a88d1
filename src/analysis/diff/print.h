/* Comparisons for people, for spreadsheets and for CI dashboards. */
#ifndef ANALYSIS_DIFF_PRINT_H
#define ANALYSIS_DIFF_PRINT_H

#include "analysis/diff/gate.h"
#include "analysis/grid.h"

/* Prints the changed settings, the cases if `lists_cases`, the means and the counts of verdicts. */
void diff_print(const comparison *both, text_style style, bool lists_cases);
void diff_print_csv(const comparison_list *list, FILE *stream);

/* The first bytes of every JUnit file, by which diff knows a file as its own earlier output. */
extern const char junit_opening[];
void diff_add_junit(text *target, const comparison_list *list, const gate *result);

#endif
