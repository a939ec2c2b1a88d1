/* Resolves << merges, and finds repeated keys. */
#include "suite/yaml/merge.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool is_merge(const node *key) {
  return strcmp(key->text, "<<") == 0;
}

/* Finds the value of <<, and counts the pairs that it brings. */
static bool find_merged(const node *map, const node **merged, size_t *pairs, failure *error) {
  for (size_t pair = 0; pair < map->count; pair++) {
    if (!node_expect(map_key(map, pair), NODE_SCALAR, "a key", error))
      return false;
    if (!is_merge(map_key(map, pair)))
      continue;
    if (*merged)
      return node_fail(map_key(map, pair), error, "repeated key '<<'; write <<: [*one, *other]");
    *merged = map_value(map, pair);
  }
  for (size_t at = 0; at < node_length(*merged); at++) {
    if (!node_expect(node_item(*merged, at), NODE_MAP, "<<", error))
      return false;
    *pairs += node_item(*merged, at)->count;
  }
  return true;
}

static node *copy_pairs(node *target, const node *map, bool is_merged) {
  for (size_t pair = 0; pair < map->count; pair++) {
    if (is_merge(map_key(map, pair)))
      continue;
    target[0] = *map_key(map, pair);
    target[0].is_merged = is_merged;
    target[1] = *map_value(map, pair);
    target += 2;
  }
  return target;
}

static int by_name_then_place(const void *left, const void *right) {
  const node *a = *(const node *const *)left, *b = *(const node *const *)right;
  int order = strcasecmp(a->text, b->text);
  return order ? order : (a > b) - (a < b);
}

/* Empties each merged key that an earlier one hides. */
static bool hide_repeats(node *items, size_t pairs, failure *error) {
  node **keys = heap_allocate(pairs, sizeof(node *));
  for (size_t pair = 0; pair < pairs; pair++)
    keys[pair] = &items[2 * pair];
  qsort(keys, pairs, sizeof(node *), by_name_then_place);
  bool fine = true;
  for (size_t at = 1; fine && at < pairs; at++) {
    if (strcasecmp(keys[at - 1]->text, keys[at]->text) != 0)
      continue;
    keys[at]->kind = NODE_EMPTY;
    fine = keys[at]->is_merged ||
           node_fail(keys[at], error, "repeated key '%.100s'; it is also on line %u",
                     keys[at]->text, (unsigned)(keys[at - 1]->line ? keys[at - 1]->line : 1));
  }
  free(keys);
  return fine;
}

bool map_resolve(node_store *store, node *map, const node *written, failure *error) {
  const node *merged = NULL;
  size_t extra = 0;
  map->items = written;
  if (!find_merged(map, &merged, &extra, error) || !node_store_count(store, extra, map, error))
    return false;
  node *items = arena_allocate(&store->pool, 2 * (map->count + extra), sizeof *items);
  node *end = copy_pairs(items, map, false);
  for (size_t at = 0; at < node_length(merged); at++)
    end = copy_pairs(end, node_item(merged, at), true);
  if (!hide_repeats(items, (size_t)(end - items) / 2, error))
    return false;
  size_t kept = 0;
  for (const node *pair = items; pair < end; pair += 2)
    if (pair->kind != NODE_EMPTY)
      memmove(&items[2 * kept++], pair, 2 * sizeof *pair);
  map->items = items;
  map->count = (uint32_t)kept;
  return true;
}
