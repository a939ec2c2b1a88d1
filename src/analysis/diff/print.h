/* Comparisons for people, for spreadsheets and for CI dashboards. */
#ifndef ANALYSIS_DIFF_PRINT_H
#define ANALYSIS_DIFF_PRINT_H

#include "analysis/diff/gate.h"
#include "analysis/grid.h"

/* Without `lists_cases`, prints only what stands above and below the cases. */
void diff_print(const comparison *both, text_style style, bool lists_cases);
void diff_print_csv(const comparison_list *list, FILE *stream);

/* How every file of diff_add_junit starts. */
extern const char junit_opening[];
void diff_add_junit(text *target, const comparison_list *list, const gate *result);

#endif
