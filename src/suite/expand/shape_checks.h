/* Checks an entry's cases against its .npy files, and evaluates the formulas of a user's kernel. */
#ifndef SUITE_EXPAND_SHAPE_CHECKS_H
#define SUITE_EXPAND_SHAPE_CHECKS_H

#include "suite/expand/entry.h"

/* Sets *size to the one that the files' shapes imply, or to NULL where the default will do. */
bool size_from_shapes(const reader *input, const entry *source, const node **size);

/* Checks one case. `names` has room for MAX_ARGUMENTS and a NULL, and collects its inputs' names.
 */
bool check_case_shapes(const reader *input, const entry *source, const bench_case *item,
                       const char **names);

/* Checks each kept case, and leaves the entry only the inputs that some case has. */
bool check_shapes(const reader *input, entry *source, const bool *kept);

#endif
