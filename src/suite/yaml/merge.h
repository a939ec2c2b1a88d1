/* Turns the pairs of a YAML map, as written, into those that count. */
#ifndef SUITE_YAML_MERGE_H
#define SUITE_YAML_MERGE_H

#include "suite/yaml/node.h"

/* Gives `map` the written pairs, then those that << brings in and no earlier key hides. Refuses a
   repeated key. `written` holds map->count keys and values, by turns. */
bool map_resolve(node_store *store, node *map, const node *written, failure *error);

#endif
