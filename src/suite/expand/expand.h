/* Turns entries into the numbered cases of a set, under the run's overrides and filters. */
#ifndef SUITE_EXPAND_EXPAND_H
#define SUITE_EXPAND_EXPAND_H

#include "suite/expand/cases.h"

bool expansion_begin(expansion *work, string_list overrides, string_list filters);
bool expansion_add_entry(expansion *work, const node *written, const inherited_keys *from);

/* Refuses a name under the source's params, tuning or inputs that no entry from number `first` on
 * has. */
bool expansion_check_used(const expansion *work, const key_source *inherited, size_t first);

#endif
