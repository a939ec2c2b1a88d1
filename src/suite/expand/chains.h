/* Entries with `benchmark: chain`. */
#ifndef SUITE_EXPAND_CHAINS_H
#define SUITE_EXPAND_CHAINS_H

#include "suite/expand/cases.h"

/* Adds an entry to the set for each combination of the stages' own axes. */
bool add_chains(expansion *work, const node *written, key_source *own, const key_source *top,
                const inherited_keys *from);

#endif
