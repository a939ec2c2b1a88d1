/* An entry with everything inherited filled in: its settings, and the axes whose product it is. */
#ifndef SUITE_EXPAND_ENTRY_H
#define SUITE_EXPAND_ENTRY_H

#include "suite/expand/key_source.h"

/* The keys from `sizes` up to `params` are one axis each. */
enum { PLAIN_AXES = KEY_PARAMS - KEY_SIZES, MAX_AXES = PLAIN_AXES + CLS_MAX_KEYS + CLS_MAX_KNOBS };

#define SCOPE_REFUSAL "%s does not offer scope kernel, only end-to-end"
#define FRAMES_REFUSAL "in_flight and rate need scope: end-to-end and cache: warm"

typedef struct {
  field target;
  size_t slot; /* the position of a parameter or knob in the benchmark's table */
  const node *written;
  size_t written_count;
  value_list values;
} axis;

typedef struct {
  const cls_benchmark *benchmark;
  const node *where;
  case_settings settings;
  const string_list *devices;
  size_t combinations;
  size_t axis_count;
  const axis *axes[]; /* the last varies fastest */
} entry;

/* What the entries of one benchmark share, so that each inherited axis is read and stored once. */
typedef struct {
  axis *usual[MAX_AXES], *inherited[MAX_AXES];
} shared_axes;

/* Refuses an entry whose product, with repeats, is more than *cases_left, and else subtracts it. */
entry *entry_read(const reader *input, const node *where, const key_source *top,
                  const cls_benchmark *benchmark, shared_axes *shared, size_t *cases_left);

static inline bool settings_allow_frames(const case_settings *settings) {
  return settings->scope == SCOPE_END_TO_END && settings->cache == CACHE_WARM;
}

/* The benchmark's default for a size, precision or parameter of an entry that has been read. */
const axis_value *axis_usual_value(const shared_axes *shared, const axis *line);

#endif
