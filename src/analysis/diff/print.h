/* Comparisons for people, for spreadsheets and for CI dashboards. */
#ifndef ANALYSIS_DIFF_PRINT_H
#define ANALYSIS_DIFF_PRINT_H

#include "analysis/compare/sides.h"

#include <stdio.h>

typedef struct {
  FILE *stream;
  bool is_terminal, is_markdown;
  bool lists_cases; /* else only what stands above and below them */
} diff_style;

void diff_print(const comparison *both, diff_style style);
void diff_print_csv(const comparison_list *list, FILE *stream);

/* How every file of diff_add_junit starts. */
extern const char junit_opening[];
void diff_add_junit(text *target, const comparison_list *list);

#endif
