/* Reads the keys of one source, and resolves each key's value over a stack of sources. */
#include "suite/expand/key_source.h"

#include "base/keys.h"

#include <ctype.h>

static bool refuse_key(const reader *input, const node *key) {
  for (entry_key home = KEY_PARAMS; home <= KEY_TUNING; home++)
    if (field_key(input->known, &(field){.key = home, .name = key->text}))
      return node_fail(key, input->error, "unknown key '%s'; write it under %s, as %s: {%s: ...}",
                       key->text, entry_keys[home].key.name, entry_keys[home].key.name, key->text);
  const char *names[KEY_COUNT + 1] = {0};
  for (size_t at = 0; at < KEY_COUNT; at++)
    names[at] = entry_keys[at].key.name;
  return node_fail_unknown(key, "key", key->text, names, input->error);
}

static bool bind_keys(const reader *input, const node *map, key_source *result) {
  bool seen[KEY_COUNT] = {0};
  for (size_t pair = 0; pair < map->count; pair++) {
    const node *name = map_key(map, pair), *value = map_value(map, pair);
    entry_key key = entry_key_find(name->text);
    if (key == KEY_COUNT)
      return refuse_key(input, name);
    if (seen[key] && !name->is_merged)
      return node_fail(name, input->error, "repeated key '%s': size and sizes are one key",
                       name->text);
    if (!seen[key] && value->kind != NODE_EMPTY)
      result->written[key] = value;
    seen[key] = true;
  }
  return true;
}

static bool read_tolerance(const node *written, key_source *result, failure *error) {
  if (written->kind != NODE_MAP) {
    bool fine = node_read_value(written, &entry_keys[KEY_TOLERANCE].key,
                                &result->values[KEY_TOLERANCE], error);
    result->bounds[TOLERANCE_REL] = result->values[KEY_TOLERANCE];
    return fine;
  }
  const node *parts[TOLERANCE_COUNT];
  if (!map_bind_keys(written, "tolerance key", tolerance_keys, parts, error))
    return false;
  for (size_t at = 0; at < TOLERANCE_COUNT; at++)
    if (parts[at] && !node_read_value(parts[at], &tolerance_keys[at], &result->bounds[at], error))
      return false;
  return parts[TOLERANCE_REL] || parts[TOLERANCE_ABS] ||
         node_fail(written, error, "tolerance needs rel, abs or both");
}

static bool read_cooldown(const reader *input, const node *written, key_source *result) {
  const cls_key *key = &entry_keys[KEY_COOLDOWN].key;
  if (!node_expect(written, NODE_SCALAR, key->name, input->error))
    return false;
  size_t length = strlen(written->text);
  if (key_read(key, written->text, &result->values[KEY_COOLDOWN]))
    return true;
  if (length == 0 || toupper((unsigned char)written->text[length - 1]) != 'C')
    return strchr(written->text, ',')
               ? node_read_value(written, key, &result->values[KEY_COOLDOWN], input->error)
               : node_fail(written, input->error,
                           "cooldown must be a time up to %gs, a temperature such as 45C, or none, "
                           "not '%.100s'",
                           key->maximum, written->text);
  if (length >= 3 && strncmp(written->text + length - 3, DEGREE_SIGN, 2) == 0)
    length -= 2;
  char *digits = arena_copy(&input->store->pool, written->text);
  digits[length - 1] = '\0';
  node number = *written;
  number.text = digits;
  cls_value degrees = {0};
  bool fine = node_read_value(&number, &celsius_key, &degrees, input->error);
  result->celsius = degrees.number;
  return fine;
}

/* Whoever writes `deadline: 33` means milliseconds, and other times are in seconds. */
static bool check_deadline_has_unit(const node *written, failure *error) {
  return isalpha((unsigned char)written->text[strlen(written->text) - 1]) ||
         node_fail(written, error, "deadline needs a unit, as in %.20sms", written->text);
}

static bool check_named_axes(const reader *input, entry_key key, const node *map) {
  for (size_t pair = 0; pair < map->count; pair++) {
    field target = {.key = key, .name = map_key(map, pair)->text};
    value_list values;
    if (!field_check_name(input, &target, map_key(map, pair)) ||
        (map_value(map, pair)->kind != NODE_EMPTY &&
         !axis_read_counted(input, &target, map_value(map, pair), &values)))
      return false;
  }
  return true;
}

static bool read_key(const reader *input, entry_key key, key_source *result) {
  const node *written = result->written[key];
  const cls_key *facts = &entry_keys[key].key;
  bool waits = result->kind == FROM_ENTRY;
  value_list values;
  axis_value name;
  switch (entry_keys[key].form) {
  case FORM_BENCHMARK:
    return node_expect(written, NODE_SCALAR, facts->name, input->error) &&
           value_read(input, &(field){.key = key}, written->text, written, &name);
  case FORM_AXIS:
    return waits || axis_read_counted(input, &(field){.key = key}, written, &values);
  case FORM_NAMED_AXES:
    return node_expect(written, NODE_MAP, facts->name, input->error) &&
           (waits || check_named_axes(input, key, written));
  case FORM_VALUE:
    return node_read_value(written, facts, &result->values[key], input->error) &&
           (key != KEY_DEADLINE || check_deadline_has_unit(written, input->error));
  case FORM_TEXT:
    return node_expect(written, NODE_SCALAR, facts->name, input->error);
  case FORM_TOLERANCE:
    return read_tolerance(written, result, input->error);
  case FORM_COOLDOWN:
    return read_cooldown(input, written, result);
  case FORM_FILES:
    return written->kind == NODE_SCALAR ||
           node_expect(written, NODE_MAP, facts->name, input->error);
  case FORM_STAGES:
    return node_expect(written, NODE_LIST, facts->name, input->error);
  case FORM_KERNEL_SPEC:
    return true;
  default:
    return waits || selection_read_exclude(input, written, NULL, &result->excluded);
  }
}

bool key_source_read(const reader *input, const node *map, key_origin kind, key_source *result) {
  *result = (key_source){.kind = kind};
  if (map && !bind_keys(input, map, result))
    return false;
  for (entry_key key = 0; key < KEY_COUNT; key++)
    if (result->written[key] && !read_key(input, key, result))
      return false;
  return true;
}

static const node *map_of_one(arena *pool, const char *source, const char *key, const node *value) {
  node *nodes = arena_allocate(pool, 3, sizeof *nodes);
  nodes[0] = (node){source, .items = &nodes[1], .count = 1, .kind = NODE_MAP};
  nodes[1] = (node){source, .text = key, .kind = NODE_SCALAR};
  nodes[2] = *value;
  return nodes;
}

bool key_source_read_override(const reader *input, const char *assignment, key_source *result) {
  arena *pool = &input->store->pool;
  char *key = NULL, *string = NULL;
  const node *option = option_split(input, "--set", assignment, &key, &string);
  if (!option)
    return false;
  const node *value = tree_parse(input->store, option->source, false,
                                 &(text){string, strlen(string), 0}, input->error);
  if (!value)
    return false;
  if (value->kind == NODE_EMPTY)
    value = node_scalar(pool, option->source, "");
  char *dot = strchr(key, '.');
  if (dot) {
    *dot = '\0';
    value = map_of_one(pool, option->source, dot + 1, value);
  }
  return key_source_read(input, map_of_one(pool, option->source, key, value), FROM_SET_OPTION,
                         result);
}

void key_source_read_fallbacks(const reader *input, key_source *result) {
  *result = (key_source){.kind = FROM_DEFAULTS};
  for (entry_key key = 0; key < KEY_COUNT; key++) {
    const char *fallback = entry_keys[key].form == FORM_TEXT ? "" : entry_keys[key].key.fallback;
    if (fallback) {
      result->written[key] = node_scalar(&input->store->pool, "the defaults", fallback);
      read_key(input, key, result);
    }
  }
}

const key_source *key_source_find(const key_source *top, entry_key key, const char *name) {
  while (top && !(name ? map_find(top->written[key], name) : top->written[key]))
    top = top->below;
  return top;
}

const key_source *key_source_of_entry(const key_source *top) {
  while (top->kind != FROM_ENTRY)
    top = top->below;
  return top;
}

static cls_value value_of(const key_source *top, entry_key key) {
  return key_source_find(top, key, NULL)->values[key];
}

static int count_of(const key_source *top, entry_key key) {
  cls_value value = value_of(top, key);
  return value.word ? COUNT_AUTO : (int)value.number;
}

/* A tolerance is replaced whole, except that --set tolerance.rel keeps the abs that was there. */
static double bound_of(const key_source *top, tolerance_key part) {
  const key_source *source = key_source_find(top, KEY_TOLERANCE, NULL);
  while (source->kind == FROM_SET_OPTION && source->written[KEY_TOLERANCE]->kind == NODE_MAP &&
         !map_find(source->written[KEY_TOLERANCE], tolerance_keys[part].name))
    source = key_source_find(source->below, KEY_TOLERANCE, NULL);
  return source->bounds[part].number;
}

case_settings key_source_settings(const key_source *top, const cls_benchmark *benchmark) {
  const key_source *scope = key_source_find(top, KEY_SCOPE, NULL);
  return (case_settings){
      .label = key_source_find(top, KEY_LABEL, NULL)->written[KEY_LABEL]->text,
      .build_options =
          key_source_find(top, KEY_BUILD_OPTIONS, NULL)->written[KEY_BUILD_OPTIONS]->text,
      .scope = scope ? (case_scope)scope->values[KEY_SCOPE].number : usual_scope(benchmark),
      .cache = (case_cache)value_of(top, KEY_CACHE).number,
      .clock = (case_clock)value_of(top, KEY_CLOCK).number,
      .iterations = count_of(top, KEY_ITERATIONS),
      .warmup = count_of(top, KEY_WARMUP),
      .rounds = count_of(top, KEY_ROUNDS),
      .noise = value_of(top, KEY_NOISE).number,
      .max_time = value_of(top, KEY_MAX_TIME).number,
      .timeout = value_of(top, KEY_TIMEOUT).number,
      .cooldown_seconds = value_of(top, KEY_COOLDOWN).number,
      .cooldown_celsius = key_source_find(top, KEY_COOLDOWN, NULL)->celsius,
      .deadline = value_of(top, KEY_DEADLINE).number,
      .weight = value_of(top, KEY_WEIGHT).number,
      .tolerance = {!value_of(top, KEY_TOLERANCE).word, bound_of(top, TOLERANCE_REL),
                    bound_of(top, TOLERANCE_ABS)},
      .seed = (uint64_t)value_of(top, KEY_SEED).number};
}
