/* Nodes back into YAML text. `home` is the file that the text will be saved as: paths are written
   relative to it, or are absolute if it is NULL. */
#ifndef SUITE_YAML_EMIT_H
#define SUITE_YAML_EMIT_H

#include "suite/yaml/node.h"

void yaml_add_quoted(text *target, const char *string);
void yaml_add_scalar(text *target, const char *string);
void yaml_add_path(text *target, const char *path, const char *home);

/* Adds the path of the file that a scalar names, or a list of those. */
void yaml_add_named_files(text *target, const node *named, const char *home);

void yaml_add_node(text *target, const node *written);

/* The same for a kernel's reference, whose `source` is written as paths from `home`. */
void yaml_add_reference(text *target, const node *written, const char *home);

#endif
