/* The .npy files under `inputs` and `expected`. */
#ifndef SUITE_EXPAND_ARRAYS_H
#define SUITE_EXPAND_ARRAYS_H

#include "suite/expand/key_source.h"

/* Merges the key sources name by name, and reads each file through once. A folder stands for all
   the files that it holds. */
bool arrays_read(const reader *input, const key_source *top, entry_key key,
                 supplied_arrays *result);

/* Drops those that are not marked as used, and refuses them where the entry itself named them. */
bool arrays_keep_used(const reader *input, supplied_arrays *arrays, const char *what,
                      const char *const *valid_names);

#endif
