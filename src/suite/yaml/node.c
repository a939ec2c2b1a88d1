/* Reads values from nodes, and reports mistakes with their file, line and column. */
#include "suite/yaml/node.h"

#include "base/arena_format.h"
#include "base/keys.h"
#include "suite/limits.h"

#include <clsuite.h>
#include <strings.h>

const char *node_place(arena *pool, const node *where) {
  return where->line ? arena_format(pool, "%.700s:%u:%u", where->source, (unsigned)where->line,
                                    (unsigned)where->column)
                     : arena_format(pool, "%.700s", where->source);
}

bool node_fail(const node *where, failure *error, const char *format, ...) {
  text message = {0}, shown = {0};
  arena pool = {0};
  text_format(&message, "%s: ", node_place(&pool, where));
  arena_free(&pool);
  va_list arguments;
  va_start(arguments, format);
  text_format_list(&message, format, arguments);
  va_end(arguments);
  text_add_printable(&shown, text_string(&message));
  fail(error, "%s", text_string(&shown));
  text_free(&message);
  text_free(&shown);
  return false;
}

bool node_fail_unknown(const node *where, const char *what, const char *name,
                       const char *const *names, failure *error) {
  text message = {0};
  names_add_unknown(&message, what, name, names);
  node_fail(where, error, "%s", text_string(&message));
  text_free(&message);
  return false;
}

bool node_expect(const node *given, node_kind kind, const char *what, failure *error) {
  static const char *const kinds[] = {"nothing", "a single value", "a list", "'key: value' pairs"};
  if (given->kind == kind)
    return true;
  if (given->kind == NODE_SCALAR)
    return node_fail(given, error, "%s takes %s, not '%.100s'", what, kinds[kind], given->text);
  return node_fail(given, error, "%s takes %s, not %s", what, kinds[kind], kinds[given->kind]);
}

const node *node_scalar(arena *pool, const char *source, const char *string) {
  node *scalar = arena_allocate(pool, 1, sizeof *scalar);
  *scalar = (node){source, .text = string, .kind = NODE_SCALAR};
  return scalar;
}

bool node_read_value(const node *given, const cls_key *key, cls_value *value, failure *error) {
  if (!node_expect(given, NODE_SCALAR, key->name, error))
    return false;
  if (key_read(key, given->text, value))
    return true;
  text message = {0};
  key_add_refusal(&message, key, given->text);
  node_fail(given, error, "%s", text_string(&message));
  text_free(&message);
  return false;
}

const node *map_find(const node *map, const char *name) {
  for (size_t pair = 0; map && pair < map->count; pair++)
    if (strcasecmp(map_key(map, pair)->text, name) == 0)
      return map_value(map, pair)->kind == NODE_EMPTY ? NULL : map_value(map, pair);
  return NULL;
}

bool map_bind(const node *map, const char *what, const char *const *names, const node **values,
              failure *error) {
  for (size_t pair = 0; pair < map->count; pair++) {
    const node *key = map_key(map, pair);
    if (names_find(names, key->text) < 0)
      return node_fail_unknown(key, what, key->text, names, error);
  }
  for (size_t at = 0; names[at]; at++)
    values[at] = map_find(map, names[at]);
  return true;
}

bool map_bind_keys(const node *map, const char *what, const cls_key *keys, const node **values,
                   failure *error) {
  const char *names[CLS_MAX_KEYS + 1] = {0};
  for (size_t at = 0; keys[at].name; at++)
    names[at] = keys[at].name;
  return map_bind(map, what, names, values, error);
}

size_t node_length(const node *list) {
  return !list ? 0 : list->kind == NODE_LIST ? list->count : 1;
}

const node *node_item(const node *list, size_t at) {
  return list->kind == NODE_LIST ? &list->items[at] : list;
}

const char *path_beside(arena *pool, const char *beside, const char *name) {
  const char *slash = name[0] == '/' ? NULL : strrchr(beside, '/');
  return arena_format(pool, "%.*s%s", slash ? (int)(slash + 1 - beside) : 0, beside, name);
}

bool node_store_count(node_store *store, size_t values, const node *where, failure *error) {
  if (values > MAX_VALUES - store->values)
    return node_fail(where, error, "past the limit of %d values, with every alias expanded",
                     MAX_VALUES);
  store->values += values;
  return true;
}
