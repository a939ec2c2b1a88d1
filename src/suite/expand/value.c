/* Reads values against what benchmarks offer, and says why one is refused. */
#include "suite/expand/value.h"

#include "base/elements.h"
#include "base/keys.h"
#include "custom/kernel.h"

#include <stdlib.h>
#include <strings.h>

/* A name that is not meant for one benchmark may start with that of a chain's stage: conv2d.k. */
static const cls_key *key_in(const cls_benchmark *benchmark, const field *target) {
  const cls_key *keys = named_keys(benchmark, target->key);
  const char *dot = target->benchmark ? NULL : strchr(target->name, '.');
  int at = keys_find(keys, target->name);
  at = at < 0 && dot ? keys_find(keys, dot + 1) : at;
  return at < 0 ? NULL : &keys[at];
}

const cls_key *field_key(const registry *known, const field *target) {
  if (!key_is_named(target->key))
    return target->key == KEY_SIZES ? &extent_key : &entry_keys[target->key].key;
  if (target->benchmark)
    return key_in(target->benchmark, target);
  const cls_key *key = NULL;
  for (size_t at = 0; !key && at < known->count; at++)
    key = key_in(&known->benchmarks[at], target);
  return key;
}

static void add_once(string_list *names, const char *name) {
  for (size_t at = 0; at < names->count; at++)
    if (strcasecmp(names->items[at], name) == 0)
      return;
  *APPEND(names->items, names->count) = name;
}

static void add_offered(string_list *names, const cls_benchmark *benchmark, entry_key key) {
  if (key == KEY_BENCHMARK)
    add_once(names, benchmark->name);
  for (const cls_variant *each = benchmark->variants; key == KEY_VARIANT && each->name; each++)
    add_once(names, each->name);
  for (cls_type type = CLS_FP16; key == KEY_PRECISION && type <= CLS_UINT64; type++)
    if (benchmark->precisions & CLS_BIT(type))
      add_once(names, precision_name(type));
  for (size_t at = 0; key_is_named(key) && at < keys_count(named_keys(benchmark, key)); at++)
    add_once(names, named_keys(benchmark, key)[at].name);
}

const char **offered_names(const registry *known, const cls_benchmark *benchmark, entry_key key) {
  string_list names = {0};
  if (benchmark)
    add_offered(&names, benchmark, key);
  for (size_t at = 0; !benchmark && known && at < known->count; at++)
    add_offered(&names, &known->benchmarks[at], key);
  *APPEND(names.items, names.count) = NULL;
  return names.items;
}

static bool refuse_name(const reader *input, const cls_benchmark *benchmark, entry_key key,
                        const char *name, const node *where) {
  text what = {0};
  if (benchmark)
    text_format(&what, "%s ", benchmark->name);
  text_add(&what, key == KEY_PARAMS   ? "parameter"
                  : key == KEY_TUNING ? "knob"
                                      : entry_keys[key].key.name);
  const char **names = offered_names(input->known, benchmark, key);
  node_fail_unknown(where, text_string(&what), name, names, input->error);
  free(names);
  text_free(&what);
  return false;
}

bool field_check_name(const reader *input, const field *target, const node *where) {
  if (field_key(input->known, target))
    return true;
  field other = *target;
  other.key = target->key == KEY_PARAMS ? KEY_TUNING : KEY_PARAMS;
  if (field_key(input->known, &other))
    return node_fail(where, input->error, "'%s' belongs under %s, not %s", target->name,
                     entry_keys[other.key].key.name, entry_keys[target->key].key.name);
  return refuse_name(input, target->benchmark, target->key, target->name, where);
}

static bool read_by_key(const cls_key *key, const char *string, axis_value *value) {
  cls_value read = {0};
  if (!key || !key_read(key, string, &read))
    return false;
  value->numbers[0] = read.number;
  value->word = read.word;
  return true;
}

static bool read_offered(const cls_benchmark *benchmark, const field *target, const char *string,
                         axis_value *value) {
  switch (target->key) {
  case KEY_BENCHMARK:
    value->word = benchmark->name;
    return strcasecmp(benchmark->name, string) == 0;
  case KEY_SIZES:
    return size_read(string, value->numbers) && size_fit(benchmark->size_kind, value->numbers);
  case KEY_PRECISION:
    return read_by_key(&entry_keys[KEY_PRECISION].key, string, value) &&
           (benchmark->precisions & CLS_BIT(CLS_FP16 + (unsigned)value->numbers[0]));
  case KEY_VARIANT: {
    const cls_variant *variant = benchmark_variant(benchmark, string);
    value->word = variant ? variant->name : NULL;
    return variant != NULL;
  }
  case KEY_PARAMS:
  case KEY_TUNING:
    return read_by_key(key_in(benchmark, target), string, value);
  default:
    return read_by_key(&entry_keys[target->key].key, string, value);
  }
}

/* Reads a value that may be for a user's kernel. The registry has the names of such kernels'
 * parameters and knobs, but not their ranges. `exclude` and --filter may also name a kernel as a
 * variant. */
static bool read_for_kernels(const cls_benchmark *kernels, const field *target, const char *string,
                             axis_value *value) {
  bool is_named = key_is_named(target->key) && key_in(kernels, target);
  if (is_named && read_by_key(&extent_key, string, value))
    return true;
  value->word = string;
  return is_named ? name_is_identifier(string)
                  : target->key == KEY_VARIANT && kernels->params && target->is_inherited &&
                        !target->benchmark;
}

static bool read_for_any(const registry *known, const field *target, const char *string,
                         axis_value *value) {
  if (target->key == KEY_SIZES)
    return size_read(string, value->numbers) && !size_overflows(value->numbers);
  bool is_mixed_variant = /* a chain's, in a selection */
      target->key == KEY_VARIANT && target->is_inherited && !target->benchmark &&
      strchr(string, '+');
  if (target->key == KEY_LABEL || target->key == KEY_SUITE || target->key == KEY_STAGES ||
      is_mixed_variant) {
    value->word = string;
    return true;
  }
  if (entry_keys[target->key].key.words)
    return read_by_key(&entry_keys[target->key].key, string, value);
  for (size_t at = 0; at < known->count; at++)
    if (read_offered(&known->benchmarks[at], target, string, value))
      return true;
  const cls_benchmark *kernels = registry_find(known, kernel_benchmark.name);
  return kernels && read_for_kernels(kernels, target, string, value);
}

static void add_missing_precision(text *target, const cls_benchmark *benchmark, const char *name) {
  const char **names = offered_names(NULL, benchmark, KEY_PRECISION);
  text_format(target, "%s does not offer precision %s, only ", benchmark->name, name);
  names_join(target, names);
  free(names);
}

static bool refuse_value(const reader *input, const field *target, const char *string,
                         const node *where) {
  const cls_benchmark *benchmark = target->benchmark;
  if ((target->key == KEY_BENCHMARK || target->key == KEY_VARIANT) && !strchr(string, ','))
    return refuse_name(input, benchmark, target->key, string, where);
  text message = {0};
  if (target->key == KEY_SIZES)
    size_add_refusal(&message, benchmark, string);
  else if (target->key == KEY_BENCHMARK)
    text_format(&message, "an entry takes one benchmark, not '%.100s'", string);
  else if (benchmark && target->key == KEY_PRECISION && names_find(precision_names, string) >= 0)
    add_missing_precision(&message, benchmark, string);
  else
    key_add_refusal(&message, field_key(input->known, target), string);
  if (benchmark && benchmark_is_custom(benchmark) && key_is_named(target->key))
    text_add(&message, "; for a macro from an expression or from text, use defines");
  node_fail(where, input->error, "%s", text_string(&message));
  text_free(&message);
  return false;
}

bool value_read(const reader *input, const field *target, const char *string, const node *where,
                axis_value *value) {
  *value = (axis_value){.where = where};
  if (target->benchmark && read_offered(target->benchmark, target, string, value))
    return true;
  value->is_foreign = target->benchmark != NULL;
  if ((!target->benchmark || target->is_inherited) &&
      read_for_any(input->known, target, string, value))
    return true;
  return refuse_value(input, target, string, where);
}

int value_compare(const axis_value *a, const axis_value *b) {
  if (a->word || b->word)
    return a->word && b->word ? strcasecmp(a->word, b->word) : a->word ? 1 : -1;
  for (size_t at = 0; at < MAX_RANK; at++)
    if (a->numbers[at] != b->numbers[at])
      return a->numbers[at] < b->numbers[at] ? -1 : 1;
  return 0;
}

void value_add_foreign(text *target, const field *owner, const axis_value *value) {
  if (owner->key == KEY_SIZES) {
    text string = {0};
    size_add(&string, value->numbers);
    size_add_refusal(target, owner->benchmark, text_string(&string));
    text_free(&string);
  } else if (owner->key == KEY_PRECISION) {
    add_missing_precision(target, owner->benchmark, value->word);
  } else {
    text_format(target, "%s does not offer %s ", owner->benchmark->name,
                owner->name ? owner->name : entry_keys[owner->key].key.name);
    key_add_value(target, (cls_value){value->numbers[0], value->word});
  }
}
