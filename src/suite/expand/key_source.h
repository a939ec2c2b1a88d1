/* One source of an entry's keys: a --set, the entry itself, or some suite's defaults. */
#ifndef SUITE_EXPAND_KEY_SOURCE_H
#define SUITE_EXPAND_KEY_SOURCE_H

#include "plugin/case.h"
#include "suite/expand/select.h"

typedef enum { LAYER_DEFAULTS, LAYER_ENTRY, LAYER_OVERRIDE } layer_kind;

typedef struct layer {
  const struct layer *below; /* what this one overrides, or NULL */
  layer_kind kind;
  const node *written[KEY_COUNT]; /* NULL where the key is not set */
  cls_value values[KEY_COUNT];    /* of the keys that take one value */
  double celsius;
  cls_value bounds[TOLERANCE_COUNT];
  selection excluded;
} layer;

/* Reads the settings in a map, which may be NULL. Axes and `exclude` of an inherited layer are
   checked here against every benchmark; those of an entry wait until its benchmark is known. */
bool layer_read(const reader *input, const node *map, layer_kind kind, layer *result);

/* Reads the KEY=VALUE of a --set. */
bool layer_read_override(const reader *input, const char *assignment, layer *result);

/* The layer under all others, with the defaults that no benchmark changes. */
void layer_read_fallbacks(const reader *input, layer *result);

/* The topmost layer that sets the key, or NULL. With a name, the one that sets it under the key. */
const layer *layer_find(const layer *top, entry_key key, const char *name);

/* The entry's own layer, of a stack that has one. */
const layer *layer_own(const layer *top);

/* Everything but the suite's name and the inputs. */
case_settings layer_settings(const layer *top, const cls_benchmark *benchmark);

#endif
