/* Collects names from whatever may belong to a user's kernel. */
#include "suite/kernel/all_names.h"

#include "base/keys.h"
#include "custom/kernel.h"

#include <float.h>
#include <strings.h>

enum { MOST_NAMES = 1000 };

static void add_names(cls_key **keys, arena *pool, const node *map) {
  if (!*keys)
    *keys = arena_allocate(pool, MOST_NAMES + 1, sizeof **keys);
  for (size_t pair = 0; map && map->kind == NODE_MAP && pair < map->count; pair++) {
    const char *name = map_key(map, pair)->text;
    size_t count = keys_count(*keys);
    if (count < MOST_NAMES && keys_find(*keys, name) < 0)
      (*keys)[count] = (cls_key){name, .kind = CLS_REAL, .minimum = -DBL_MAX, .maximum = DBL_MAX};
  }
}

void kernel_names_collect(kernel_names *names, arena *pool, const node *map) {
  if (!map || map->kind != NODE_MAP)
    return;
  const node *stages = map_find(map, entry_keys[KEY_STAGES].key.name);
  for (size_t at = 0; stages && stages->kind == NODE_LIST && at < stages->count; at++)
    kernel_names_collect(names, pool, node_item(stages, at));
  const node *benchmark = map_find(map, entry_keys[KEY_BENCHMARK].key.name);
  if (benchmark &&
      (benchmark->kind != NODE_SCALAR || strcasecmp(benchmark->text, kernel_benchmark.name) != 0))
    return;
  names->has_kernels |= benchmark != NULL;
  for (entry_key key = KEY_PARAMS; key <= KEY_TUNING; key++)
    add_names(&names->keys[key - KEY_PARAMS], pool, map_find(map, entry_keys[key].key.name));
}

const registry *registry_with_kernel_names(const kernel_names *names, const registry *known,
                                           arena *pool) {
  if (!names->has_kernels)
    return known;
  registry *copy = arena_allocate(pool, 1, sizeof *copy);
  copy->count = known->count;
  copy->benchmarks = arena_allocate(pool, known->count, sizeof *copy->benchmarks);
  for (size_t at = 0; at < known->count; at++) {
    cls_benchmark *each = memcpy(&copy->benchmarks[at], &known->benchmarks[at], sizeof *each);
    if (benchmark_is_custom(each)) {
      each->params = names->keys[0];
      each->knobs = names->keys[1];
    }
  }
  return copy;
}
