/* Descriptions of cases, as `exclude` and --filter give them. */
#ifndef SUITE_EXPAND_SELECT_H
#define SUITE_EXPAND_SELECT_H

#include "suite/expand/axis.h"

/* Holds where the case has one of the values. */
typedef struct condition {
  const struct condition *next;
  entry_key key;
  const char *name; /* under params or tuning */
  value_list values;
} condition;

/* Picks the cases that meet every condition of some alternative. A zeroed one picks none. */
typedef struct {
  const condition **alternatives;
  size_t count;
  size_t values; /* in all the conditions: the cost of testing one case */
} selection;

/* The columns that a selection can name, then the parameters of the benchmark, or with NULL of
   every one. The list ends with NULL; free it. */
const char **selectable_names(const registry *known, const cls_benchmark *benchmark);

/* With a benchmark, the names of parameters and knobs must be its own. */
bool selection_read_exclude(const reader *input, const node *written,
                            const cls_benchmark *benchmark, selection *result);

/* Reads the KEY=VALUE,VALUE... of a --filter. */
bool selection_read_filter(const reader *input, const char *assignment, selection *result);

/* Splits a copy of KEY=VALUE. Returns a node that places errors at the option, or NULL. */
const node *option_split(const reader *input, const char *option, const char *assignment,
                         char **key, char **value);

#endif
