/* Saying why libyaml refused a text. */
#ifndef SUITE_YAML_SYNTAX_H
#define SUITE_YAML_SYNTAX_H

#include "suite/yaml/node.h"

#include <yaml.h>

/* An empty node at the mark. `origin` is the text's start, and has no line in an option. */
node node_at_mark(const node *origin, yaml_mark_t mark);

bool fail_on_syntax(const yaml_parser_t *parser, const text *yaml, const node *origin,
                    failure *error);

#endif
