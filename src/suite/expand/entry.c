/* Gathers an entry's axes from its key sources. */
#include "suite/expand/entry.h"

#include "base/elements.h"
#include "base/keys.h"
#include "chain/chain.h"
#include "custom/kernel.h"
#include "suite/limits.h"

typedef struct {
  const reader *input;
  const key_source *top;
  const cls_benchmark *benchmark;
  shared_axes *shared;
  axis *axes[MAX_AXES];
  size_t count;
} gathering;

static size_t shared_position(entry_key key, size_t slot) {
  if (key_is_named(key))
    return PLAIN_AXES + (key == KEY_TUNING ? CLS_MAX_KEYS : 0U) + slot;
  return (size_t)key - KEY_SIZES;
}

const axis_value *axis_usual_value(const shared_axes *shared, const axis *line) {
  return shared->usual[shared_position(line->target.key, line->slot)]->values.items;
}

static axis *measure(const reader *input, const field *target, size_t slot, const node *written) {
  axis *line = arena_allocate(&input->store->pool, 1, sizeof *line);
  *line = (axis){*target, slot, written, 0, {0}};
  return axis_measure(input, target, written, &line->written_count) ? line : NULL;
}

static bool fill(const reader *input, axis *line) {
  return line->values.items ||
         axis_read(input, &line->target, line->written, line->written_count, &line->values);
}

/* `usual` is the benchmark's default; a knob has none, and makes no axis unless it is pinned. */
static bool add_axis(gathering *found, entry_key key, const char *name, size_t slot,
                     const char *usual) {
  const reader *input = found->input;
  field target = {key, name, found->benchmark, false};
  axis **fallback = &found->shared->usual[shared_position(key, slot)];
  if (usual && !*fallback) {
    const node *written = node_scalar(&input->store->pool, found->benchmark->name, usual);
    *fallback = measure(input, &target, slot, written);
    if (!*fallback || !fill(input, *fallback))
      return false;
  }
  /* A user's kernel has one variant, which is itself. A chain's stages have taken these keys. */
  bool is_fixed = (key == KEY_VARIANT && benchmark_is_custom(found->benchmark)) ||
                  (key_suits_stage(key) && benchmark_is_chain(found->benchmark));
  const key_source *source = is_fixed ? NULL : key_source_find(found->top, key, name);
  axis *line = *fallback;
  if (source) {
    const node *written = name ? map_find(source->written[key], name) : source->written[key];
    axis **inherited = &found->shared->inherited[shared_position(key, slot)];
    target.is_inherited = source->kind != FROM_ENTRY;
    line = target.is_inherited && *inherited && (*inherited)->written == written
               ? *inherited
               : measure(input, &target, slot, written);
    if (!line)
      return false;
    if (target.is_inherited)
      *inherited = line;
  }
  if (line)
    found->axes[found->count++] = line;
  return true;
}

static bool add_named_axes(gathering *found, entry_key key) {
  const cls_key *keys =
      benchmark_is_chain(found->benchmark) ? NULL : named_keys(found->benchmark, key);
  for (size_t slot = 0; keys && keys[slot].name; slot++)
    if (!add_axis(found, key, keys[slot].name, slot,
                  key == KEY_PARAMS ? keys[slot].fallback : NULL))
      return false;
  return true;
}

static bool gather(gathering *found) {
  const cls_benchmark *benchmark = found->benchmark;
  return (benchmark->size_kind == CLS_SIZE_NONE ||
          add_axis(found, KEY_SIZES, NULL, 0, benchmark->default_size)) &&
         add_named_axes(found, KEY_PARAMS) &&
         add_axis(found, KEY_PRECISION, NULL, 0,
                  precision_name(benchmark_default_precision(benchmark))) &&
         add_axis(found, KEY_VARIANT, NULL, 0, benchmark_default_variant(benchmark)) &&
         add_axis(found, KEY_RATE, NULL, 0, NULL) &&
         add_axis(found, KEY_IN_FLIGHT, NULL, 0, NULL) && add_named_axes(found, KEY_TUNING) &&
         add_axis(found, KEY_MEMORY, NULL, 0, NULL);
}

/* Refuses the keys on the entry itself that its benchmark has no use for. */
static bool check_own_keys(const reader *input, const key_source *top,
                           const cls_benchmark *benchmark) {
  const key_source *own = key_source_of_entry(top);
  for (entry_key key = KEY_SOURCE; key < KEY_COUNT && !benchmark_is_custom(benchmark); key++)
    if (own->written[key])
      return node_fail(own->written[key], input->error, "%s is for 'benchmark: kernel', not for %s",
                       entry_keys[key].key.name, benchmark->name);
  if (benchmark_is_chain(benchmark))
    return true;
  if (own->written[KEY_STAGES])
    return node_fail(own->written[KEY_STAGES], input->error,
                     "stages is for 'benchmark: chain', not for %s", benchmark->name);
  if (own->written[KEY_SIZES] && benchmark->size_kind == CLS_SIZE_NONE)
    return node_fail(own->written[KEY_SIZES], input->error, "%s has no size", benchmark->name);
  if (key_source_find(top, KEY_SCOPE, NULL) == own && benchmark->family == CLS_TRANSFER &&
      own->values[KEY_SCOPE].number == SCOPE_KERNEL)
    return node_fail(own->written[KEY_SCOPE], input->error, SCOPE_REFUSAL, benchmark->name);
  for (entry_key key = KEY_PARAMS; key <= KEY_TUNING; key++) {
    const node *map = own->written[key];
    for (size_t pair = 0; map && pair < map->count; pair++)
      if (!field_check_name(input, &(field){key, map_key(map, pair)->text, benchmark, false},
                            map_key(map, pair)))
        return false;
  }
  return true;
}

/* Where the frames or the setting that forbids them are inherited, those cases are only skipped. */
static bool check_own_frames(const reader *input, const key_source *top, const entry *result) {
  const key_source *own = key_source_of_entry(top), *scope = key_source_find(top, KEY_SCOPE, NULL);
  bool forbids =
      (result->settings.scope != SCOPE_END_TO_END && (!scope || scope == own)) ||
      (result->settings.cache != CACHE_WARM && key_source_find(top, KEY_CACHE, NULL) == own);
  for (size_t at = 0; forbids && at < result->axis_count; at++) {
    const axis *line = result->axes[at];
    entry_key key = line->target.key;
    if ((key != KEY_IN_FLIGHT && key != KEY_RATE) || line->target.is_inherited)
      continue;
    for (const axis_value *each = line->values.items;
         each < line->values.items + line->values.count; each++)
      if (!key_is_default(&entry_keys[key].key, (cls_value){each->numbers[0], each->word}))
        return node_fail(each->where, input->error, FRAMES_REFUSAL);
  }
  return true;
}

entry *entry_read(const reader *input, const node *where, const key_source *top,
                  const cls_benchmark *benchmark, shared_axes *shared, size_t *cases_left) {
  gathering found = {input, top, benchmark, shared, {0}, 0};
  if (!check_own_keys(input, top, benchmark) || !gather(&found))
    return NULL;
  uint64_t product = 1;
  for (size_t at = 0; at < found.count && product <= *cases_left; at++)
    product *= found.axes[at]->written_count;
  if (product > *cases_left) {
    node_fail(where, input->error, "this entry takes the suites past the limit of %d cases",
              MAX_CASES);
    return NULL;
  }
  *cases_left -= (size_t)product;
  entry *result =
      arena_allocate(&input->store->pool, 1, sizeof *result + found.count * sizeof(axis *));
  *result = (entry){benchmark, where, key_source_settings(top, benchmark), NULL, 1, found.count};
  for (size_t at = 0; at < found.count; at++) {
    if (!fill(input, found.axes[at]))
      return NULL;
    result->axes[at] = found.axes[at];
    result->combinations *= found.axes[at]->values.count;
  }
  return check_own_frames(input, top, result) ? result : NULL;
}
