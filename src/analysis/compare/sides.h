/* Splits files of results into the pairs of sides that diff compares. */
#ifndef ANALYSIS_COMPARE_SIDES_H
#define ANALYSIS_COMPARE_SIDES_H

#include "analysis/compare/pairs.h"

/* Each comparison lists the whole base again, so without a limit the cost would be quadratic. */
enum { MOST_COMPARISONS = 256 };

typedef struct {
  comparison items[MOST_COMPARISONS];
  size_t count;
} comparison_list;

/* Compares each later file with the first. If the first holds several devices, each is compared
 * with the device of the same name. */
bool sides_of_files(comparison_list *list, const results *files, size_t count, arena *pool,
                    failure *error);

/* Within one file, and on each device, compares the rows with each value of a column against those
 * with the value `baseline`. If that is NULL, it is copy, naive, or else the first value. */
bool sides_by_column(comparison_list *list, const results *file, column by, const char *baseline,
                     arena *pool, failure *error);

#endif
