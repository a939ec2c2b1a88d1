/* Models' totals for a terminal or as Markdown. */
#ifndef ANALYSIS_MODELS_PRINT_H
#define ANALYSIS_MODELS_PRINT_H

#include "analysis/compare/pairs.h"
#include "analysis/grid.h"

/* Prints each case's share, then the totals and what they leave out. Returns whether any row has a
   weight. */
bool print_models(row_list rows, text_style style, arena *pool);

/* Prints each model's total on both sides, and if `lists_cases` each case's share of it. */
void print_model_changes(const comparison *both, text_style style, bool lists_cases, arena *pool);

#endif
