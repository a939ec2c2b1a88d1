/* The cases of an entry, each known by its number in the product of the axes. */
#ifndef SUITE_EXPAND_COMBINATION_H
#define SUITE_EXPAND_COMBINATION_H

#include "suite/expand/entry.h"

void combination_case(const entry *source, size_t number, bench_case *item);

/* Sets picked[i] to the value that the combination has on axis i. */
void combination_values(const entry *source, size_t number, const axis_value **picked);

/* Makes the case without trying its rule, and tells whether the benchmark offers its values. */
bool combination_is_offered(const entry *source, size_t number, bench_case *item);

/* Refuses a combination that breaks its benchmark's rule through the entry's own values. */
bool combination_check(const entry *source, const shared_axes *shared, size_t number,
                       failure *error);

/* Clears kept[number] for each combination that the selection picks, or with `keep_picked` for
   each that it does not. */
void combinations_select(const entry *source, const selection *chosen, bool keep_picked,
                         bool *kept);

#endif
