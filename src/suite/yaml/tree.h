/* Parses YAML into a tree of nodes. */
#ifndef SUITE_YAML_TREE_H
#define SUITE_YAML_TREE_H

#include "suite/yaml/node.h"

/* Reads the one document in `yaml`; NULL on failure. A map's keys are scalars, and differ in more
   than letter case. `source` must outlive the tree. */
const node *tree_parse(node_store *store, const char *source, bool is_file, const text *yaml,
                       failure *error);

/* Whether "before,after" reads as one number just as well as two: 1,024 or 16,384. */
bool comma_is_ambiguous(const char *before, const char *after);
bool fail_on_comma(const node *where, const char *before, const char *after, failure *error);

#endif
