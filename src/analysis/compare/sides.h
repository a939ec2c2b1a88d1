/* Deciding what is compared with what. */
#ifndef ANALYSIS_COMPARE_SIDES_H
#define ANALYSIS_COMPARE_SIDES_H

#include "analysis/compare/pairs.h"

/* Each comparison lists the whole base again, so without a limit the cost would be quadratic. */
enum { MOST_COMPARISONS = 256 };

typedef struct {
  comparison items[MOST_COMPARISONS];
  size_t count;
} comparison_list;

/* Each later file against the first. Of several devices in the first, each meets its namesake. */
bool sides_of_files(comparison_list *list, const results *files, size_t count, arena *pool,
                    failure *error);

/* On each device of one file, each value of a column against `baseline`, which may be NULL. */
bool sides_by_column(comparison_list *list, const results *file, column by, const char *baseline,
                     arena *pool, failure *error);

#endif
