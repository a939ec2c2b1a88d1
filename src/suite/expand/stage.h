/* One stage of a chain, read as an entry of its own that inherits from the chain. */
#ifndef SUITE_EXPAND_STAGE_H
#define SUITE_EXPAND_STAGE_H

#include "chain/infer.h"
#include "suite/expand/cases.h"

typedef struct {
  entry *source;
  const char *name;
  bool *kept;          /* for each combination; free it */
  open_values open;    /* what a later stage takes from its input */
  const node *culprit; /* where a misfit is reported */
} stage_entry;

/* Reads the stage that follows the `count` earlier ones. `top` holds the chain's keys. */
bool stage_read(expansion *work, const node *written, const key_source *top,
                const stage_entry *earlier, size_t count, stage_entry *result);

#endif
