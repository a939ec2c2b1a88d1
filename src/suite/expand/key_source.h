/* One source of an entry's keys: a --set, the entry itself, or some suite's defaults. */
#ifndef SUITE_EXPAND_KEY_SOURCE_H
#define SUITE_EXPAND_KEY_SOURCE_H

#include "plugin/case.h"
#include "suite/expand/select.h"

typedef enum { FROM_DEFAULTS, FROM_ENTRY, FROM_SET_OPTION } key_origin;

typedef struct key_source {
  const struct key_source *below; /* what this one overrides, or NULL */
  key_origin kind;
  const node *written[KEY_COUNT]; /* NULL where the key is not set */
  cls_value values[KEY_COUNT];    /* of the keys that take one value */
  double celsius;
  cls_value bounds[TOLERANCE_COUNT];
  selection excluded;
  const char *stage; /* or NULL: the chain's stage whose files a folder of inputs is read for */
} key_source;

/* Reads the settings in a map, which may be NULL. Axes and `exclude` of an inherited source are
   checked here against every benchmark; those of an entry wait until its benchmark is known. */
bool key_source_read(const reader *input, const node *map, key_origin kind, key_source *result);

/* Reads the KEY=VALUE of a --set. */
bool key_source_read_override(const reader *input, const char *assignment, key_source *result);

/* The source of lowest priority: the built-in defaults that all benchmarks share. */
void key_source_read_fallbacks(const reader *input, key_source *result);

/* The source of highest priority that sets the key, or NULL. With a name, the one that sets it
 * under the key. */
const key_source *key_source_find(const key_source *top, entry_key key, const char *name);

/* The source that is the entry itself. The stack must have one. */
const key_source *key_source_of_entry(const key_source *top);

/* Everything but the suite's name and the inputs. */
case_settings key_source_settings(const key_source *top, const cls_benchmark *benchmark);

#endif
