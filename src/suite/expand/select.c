/* Reads exclude items and filters into conditions. */
#include "suite/expand/select.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

static const entry_key selectable[] = {
    KEY_BENCHMARK, KEY_VARIANT, KEY_PRECISION, KEY_SIZES, KEY_PARAMS,    KEY_TUNING, KEY_MEMORY,
    KEY_SCOPE,     KEY_CACHE,   KEY_LABEL,     KEY_SUITE, KEY_IN_FLIGHT, KEY_RATE,   KEY_STAGES};

const char **selectable_names(const registry *known, const cls_benchmark *benchmark) {
  string_list names = {0};
  for (size_t at = 0; at < CLS_LENGTH(selectable); at++)
    *APPEND(names.items, names.count) = key_column_name(selectable[at]);
  const char **params = offered_names(known, benchmark, KEY_PARAMS);
  for (const char **each = params; *each; each++)
    *APPEND(names.items, names.count) = *each;
  *APPEND(names.items, names.count) = NULL;
  free(params);
  return names.items;
}

static bool read_bare_name(const reader *input, const char *name, field *target) {
  for (entry_key key = KEY_PARAMS; key <= KEY_TUNING; key++) {
    field named = {key, name, target->benchmark, target->is_inherited};
    if (field_key(input->known, &named)) {
      *target = named;
      return true;
    }
  }
  return false;
}

/* Reads a column, params.NAME, tuning.NAME, or a parameter's or knob's bare name. A kernel's own
   `rate`, such as a learning rate, or its `stages`, goes before the column. */
static bool read_field(const reader *input, const char *name, const node *where, field *target) {
  entry_key plain = entry_key_find(name);
  if ((plain == KEY_RATE || plain == KEY_IN_FLIGHT || plain == KEY_STAGES) &&
      read_bare_name(input, name, target))
    return true;
  for (size_t at = 0; at < CLS_LENGTH(selectable); at++) {
    target->key = selectable[at];
    const char *column = key_column_name(target->key);
    size_t length = strlen(column);
    if (strcasecmp(name, column) == 0 ||
        (target->key == KEY_SIZES && strcasecmp(name, "sizes") == 0))
      return true;
    if (key_is_named(target->key) && strncasecmp(name, column, length) == 0 &&
        name[length] == '.') {
      target->name = name + length + 1;
      return field_check_name(input, target, where);
    }
  }
  if (read_bare_name(input, name, target))
    return true;
  const char **names = selectable_names(input->known, target->benchmark);
  node_fail_unknown(where, "column or parameter", name, names, input->error);
  free(names);
  return false;
}

/* A chain's stages are names. Any parameter or knob called `stages` is taken to be a number. */
static bool names_stages(const field *target, const char *value) {
  return target->name && !target->benchmark && entry_key_find(target->name) == KEY_STAGES &&
         !isdigit((unsigned char)value[0]);
}

/* Any benchmark's values will do, so that an inherited value's skipped case can be picked too. */
static bool add_condition(const reader *input, field target, const node *written,
                          selection *result) {
  const node *first = node_length(written) ? node_item(written, 0) : written;
  if (first->kind == NODE_SCALAR && names_stages(&target, first->text))
    target = (field){.key = KEY_STAGES};
  condition *added = arena_allocate(&input->store->pool, 1, sizeof *added);
  const condition **current = &result->alternatives[result->count];
  *added = (condition){*current, target.key, target.name, {0}};
  *current = added;
  target.benchmark = target.name ? target.benchmark : NULL;
  target.is_inherited = true;
  bool fine = axis_read_counted(input, &target, written, &added->values);
  result->values += added->values.count;
  return fine;
}

static bool add_pair(const reader *input, const cls_benchmark *benchmark, const node *key,
                     const node *value, selection *result) {
  field target = {.benchmark = benchmark};
  if (!read_field(input, key->text, key, &target))
    return false;
  if (!key_is_named(target.key) || target.name)
    return add_condition(input, target, value, result);
  if (!node_expect(value, NODE_MAP, key->text, input->error))
    return false;
  for (size_t pair = 0; pair < value->count; pair++) {
    target.name = map_key(value, pair)->text;
    if (!field_check_name(input, &target, map_key(value, pair)) ||
        !add_condition(input, target, map_value(value, pair), result))
      return false;
  }
  return true;
}

static void begin(const reader *input, size_t most, selection *result) {
  *result = (selection){arena_allocate(&input->store->pool, most, sizeof(condition *)), 0, 0};
}

/* An alternative with no conditions would pick everything, which an empty item never means. */
static void end_alternative(selection *result) {
  result->count += result->alternatives[result->count] != NULL;
}

bool selection_read_exclude(const reader *input, const node *written,
                            const cls_benchmark *benchmark, selection *result) {
  begin(input, node_length(written), result);
  for (size_t at = 0; at < node_length(written); at++) {
    const node *item = node_item(written, at);
    if (item->kind == NODE_SCALAR && strpbrk(item->text, "=<>"))
      return node_fail(item, input->error,
                       "exclude takes values, as {a: 2}; a kernel's rules go under require, which "
                       "keeps the cases that meet them");
    if (!node_expect(item, NODE_MAP, "an item of exclude", input->error))
      return false;
    for (size_t pair = 0; pair < item->count; pair++)
      if (!add_pair(input, benchmark, map_key(item, pair), map_value(item, pair), result))
        return false;
    end_alternative(result);
  }
  return true;
}

static char *trim(char *string) {
  string += strspn(string, " ");
  for (size_t length = strlen(string); length > 0 && string[length - 1] == ' '; length--)
    string[length - 1] = '\0';
  return string;
}

const node *option_split(const reader *input, const char *option, const char *assignment,
                         char **key, char **value) {
  arena *pool = &input->store->pool;
  text source = {0};
  text_format(&source, "%s %.200s", option, assignment);
  const node *place = node_scalar(pool, arena_copy(pool, text_string(&source)), "");
  text_free(&source);
  *value = arena_copy(pool, assignment);
  *key = trim(strsep(value, "="));
  if (*value)
    return place;
  node_fail(place, input->error, "write KEY=VALUE");
  return NULL;
}

static bool add_formatted(const reader *input, const field *target, const char *string,
                          const node *place, selection *result) {
  return add_condition(input, *target, node_scalar(&input->store->pool, place->source, string),
                       result);
}

/* Reads "k=5 span=3", as the params column has it. A bare value is for the last name. */
static bool add_formatted_pairs(const reader *input, field *target, char *pairs, const node *place,
                                selection *result) {
  do {
    char *value = strsep(&pairs, " ");
    if (strchr(value, '='))
      target->name = strsep(&value, "=");
    if (!target->name)
      return node_fail(place, input->error, "write %s=NAME=VALUE", key_column_name(target->key));
    if (!(names_stages(target, value) || field_check_name(input, target, place)) ||
        !add_formatted(input, target, value, place, result))
      return false;
  } while (pairs && *(pairs = trim(pairs)));
  return true;
}

bool selection_read_filter(const reader *input, const char *assignment, selection *result) {
  char *key = NULL, *rest = NULL;
  field target = {0};
  const node *place = option_split(input, "--filter", assignment, &key, &rest);
  if (!place || !read_field(input, key, place, &target))
    return false;
  begin(input, strlen(rest) + 2, result);
  bool is_text = target.key == KEY_LABEL || target.key == KEY_SUITE;
  bool has_pairs = key_is_named(target.key) && !target.name;
  if (is_text) { /* the commas may be the label's own */
    add_formatted(input, &target, arena_copy(&input->store->pool, rest), place, result);
    end_alternative(result);
  }
  while (rest) {
    char *value = trim(strsep(&rest, ","));
    if (!is_text && rest && comma_is_ambiguous(value, rest))
      return fail_on_comma(place, value, rest, input->error);
    if (!(has_pairs ? add_formatted_pairs(input, &target, value, place, result)
                    : add_formatted(input, &target, value, place, result)))
      return false;
    end_alternative(result);
  }
  return true;
}
