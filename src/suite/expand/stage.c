/* A stage's keys go between the chain's and any --set. It inherits through copies of the chain's
   key sources, from which all that is not meant for it is removed. */
#include "suite/expand/stage.h"

#include "base/keys.h"
#include "chain/descriptor.h"

#include <strings.h>

typedef struct {
  key_source *items; /* from the highest priority down */
  size_t count;
  key_source *own;
} source_stack;

static bool read_own_keys(const reader *input, const node *written, key_source *own) {
  if (written->kind == NODE_SCALAR)
    return node_fail(written, input->error, "a stage takes keys, as in '- {benchmark: %.100s}'",
                     written->text);
  if (!node_expect(written, NODE_MAP, "a stage", input->error) ||
      !key_source_read(input, written, FROM_ENTRY, own))
    return false;
  const node *name = own->written[KEY_BENCHMARK];
  if (!name)
    return node_fail(written, input->error, "this stage needs 'benchmark: NAME'");
  if (strcasecmp(name->text, chain_benchmark.name) == 0)
    return node_fail(name, input->error, "a stage cannot be a chain; list its stages here instead");
  for (entry_key key = 0; key < KEY_COUNT; key++)
    if (own->written[key] && !key_suits_stage(key))
      return node_fail(own->written[key], input->error,
                       "%s is for the whole chain, so write it beside 'benchmark: chain'",
                       entry_keys[key].key.name);
  return true;
}

/* The lowest source has the runner's defaults, which give each axis its one value. */
static void inherit(key_source *copy, const key_source *source, bool is_first) {
  *copy = *source;
  copy->kind = source->kind == FROM_ENTRY ? FROM_DEFAULTS : source->kind;
  for (entry_key key = 0; key < KEY_COUNT && source->below; key++)
    if (key == KEY_BENCHMARK || key == KEY_EXCLUDE || (key == KEY_SIZES && !is_first) ||
        (entry_keys[key].form == FORM_AXIS && !key_suits_stage(key)))
      copy->written[key] = NULL;
}

static source_stack stack_sources(const key_source *top, const key_source *own, bool is_first,
                                  arena *pool) {
  size_t count = 1, overrides = 0;
  for (const key_source *each = top; each; each = each->below, count++)
    overrides += each->kind == FROM_SET_OPTION;
  key_source *items = arena_allocate(pool, count, sizeof *items);
  source_stack stack = {items, count, &items[overrides]};
  *stack.own = *own;
  for (size_t at = 0; top; top = top->below, at++)
    inherit(&items[at < overrides ? at : at + 1], top, is_first);
  for (size_t at = 0; at + 1 < stack.count; at++)
    stack.items[at].below = &stack.items[at + 1];
  return stack;
}

/* The pairs that name the stage, without its name, and then any that name no stage. */
static const node *map_for_stage(const node *map, const char *stage, bool takes_plain_names,
                                 arena *pool) {
  node *kept = arena_allocate(pool, 1 + 2 * (size_t)map->count, sizeof *kept), *next = kept + 1;
  for (int is_plain = 0; is_plain <= (int)takes_plain_names; is_plain++) {
    for (size_t pair = 0; pair < map->count; pair++) {
      const char *name = map_key(map, pair)->text, *within = name_within_stage(stage, name);
      if (is_plain ? strchr(name, '.') != NULL : !within)
        continue;
      *next = *map_key(map, pair);
      next++->text = is_plain ? name : within;
      *next++ = *map_value(map, pair);
    }
  }
  *kept = *map;
  kept->items = kept + 1;
  kept->count = (uint32_t)(next - kept->items) / 2;
  return kept;
}

/* An input without a stage's name is the first stage's, since most stages have an x. A kernel
   without `real` has types of its own, whatever precision the other stages have. */
static void narrow_sources(source_stack stack, const cls_benchmark *benchmark, const char *stage,
                           bool is_first, arena *pool) {
  static const entry_key keys[] = {KEY_PARAMS, KEY_TUNING, KEY_INPUTS};
  for (key_source *each = stack.items; each < stack.items + stack.count; each++) {
    if (each == stack.own)
      continue;
    each->stage = stage;
    if (benchmark_is_custom(benchmark) && !custom_of(benchmark)->uses_real)
      each->written[KEY_PRECISION] = NULL;
    for (size_t at = 0; at < CLS_LENGTH(keys); at++) {
      const node **map = &each->written[keys[at]];
      if (*map && (*map)->kind == NODE_MAP)
        *map = map_for_stage(*map, stage, is_first || keys[at] != KEY_INPUTS, pool);
    }
  }
}

static open_values open_values_of(source_stack stack, const cls_benchmark *benchmark) {
  open_values open = {!stack.own->written[KEY_SIZES],
                      key_source_find(stack.items, KEY_PRECISION, NULL) != stack.own, 0};
  for (size_t at = 0; at < keys_count(benchmark->params); at++)
    if (!key_source_find(stack.items, KEY_PARAMS, benchmark->params[at].name))
      open.params |= UINT32_C(1) << at;
  return open;
}

/* The rules and shapes of a later stage wait until its size is known. */
static bool read_stacked(expansion *work, const node *written, source_stack stack,
                         const char *const *names, size_t count, stage_entry *result) {
  arena *pool = &work->input.store->pool;
  shared_axes *shared = NULL;
  const cls_benchmark *benchmark = read_benchmark(work, written, stack.items, &shared);
  if (!benchmark)
    return false;
  result->name = chain_name_stage(benchmark, names, count, pool);
  narrow_sources(stack, benchmark, result->name, count == 0, pool);
  result->source = read_entry(work, written, stack.own, stack.items, benchmark, shared, count == 0);
  if (!result->source)
    return false;
  result->open = open_values_of(stack, benchmark);
  result->culprit = result->open.size ? written : stack.own->written[KEY_SIZES];
  result->kept = count ? combinations_not_excluded(work, result->source, stack.items)
                       : combinations_valid(work, result->source, stack.items, shared);
  return result->kept != NULL;
}

bool stage_read(expansion *work, const node *written, const key_source *top,
                const stage_entry *earlier, size_t count, stage_entry *result) {
  key_source own;
  if (!read_own_keys(&work->input, written, &own))
    return false;
  const char *names[MAX_STAGES] = {0};
  for (size_t at = 0; at < count; at++)
    names[at] = earlier[at].name;
  arena pool = {0};
  bool fine = read_stacked(work, written, stack_sources(top, &own, count == 0, &pool), names, count,
                           result);
  arena_free(&pool);
  return fine;
}
