/* The JSON Schema of single values and of axes. */
#ifndef SUITE_SCHEMA_VALUES_H
#define SUITE_SCHEMA_VALUES_H

#include "base/json.h"

#include <clsuite.h>

/* Adds the definitions that the forms below refer to. */
void schema_add_definitions(json *out);

void schema_add_reference(json *out, const char *name, const char *definition);

/* Adds a schema for the words in any letter case. */
void schema_add_any_case(json *out, const char *name, const char *const *words);

/* Opens the properties of an object that has no others. json_end(out, 2) ends it. */
void schema_begin_closed(json *out, const char *name);

/* Opens a schema whose forms follow; an empty value is always one. json_end(out, 2) ends it. */
void schema_begin_forms(json *out, const char *name, const char *help);

/* Forms. Editors offer the words in the letter case given here. */
void schema_add_words(json *out, const char *const *words);
void schema_add_value(json *out, const cls_key *key);
void schema_add_value_with_unit(json *out, const cls_key *key);

/* The one form that is particular to the kind: n, HxW or MxNxK. */
void schema_add_size(json *out, cls_size_kind kind);

/* The form of a flat list of the other forms. They are those of definition/properties/name. */
void schema_add_list(json *out, const char *definition, const char *name);

#endif
