/* One value of an axis or of a selector, in the form in which 1K and 1024 compare equal. */
#ifndef SUITE_EXPAND_VALUE_H
#define SUITE_EXPAND_VALUE_H

#include "base/names.h"
#include "plugin/registry.h"
#include "suite/keys.h"
#include "suite/size.h"
#include "suite/yaml/tree.h"

/* What every step of reading suites needs. */
typedef struct {
  const registry *known;
  node_store *store;
  failure *error;
} reader;

/* The key that a value is for, and the benchmark that must accept it. */
typedef struct {
  entry_key key;
  const char *name;               /* under params or tuning */
  const cls_benchmark *benchmark; /* NULL takes what any benchmark offers */
  bool is_inherited; /* then a value that only other benchmarks take is foreign, not an error */
} field;

typedef struct {
  double numbers[MAX_RANK]; /* a size's extents, or one number, or a word's position */
  const char *word;
  const node *where;
  bool is_foreign;
} axis_value;

/* `where` gives errors their place. A variant's word belongs to the registry. */
bool value_read(const reader *input, const field *target, const char *string, const node *where,
                axis_value *value);

int value_compare(const axis_value *a, const axis_value *b);

/* Adds why the field's benchmark does not take a foreign value. */
void value_add_foreign(text *target, const field *owner, const axis_value *value);

/* The key behind the field; for a name that several benchmarks have, the first. May be NULL. */
const cls_key *field_key(const registry *known, const field *target);

/* The names that the benchmark offers for a key, or with NULL all that any does, each once: those
   of benchmarks, variants, precisions, params or tuning. With a benchmark, `known` may be NULL.
   The list ends with NULL; free it. */
const char **offered_names(const registry *known, const cls_benchmark *benchmark, entry_key key);

/* Refuses a name under params or tuning that the field's benchmark, or every one, lacks. */
bool field_check_name(const reader *input, const field *target, const node *where);

#endif
