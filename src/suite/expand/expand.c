/* Stacks each entry's key sources, and adds its cases to the set. */
#include "suite/expand/expand.h"

#include "base/keys.h"
#include "chain/descriptor.h"
#include "suite/expand/chains.h"
#include "suite/limits.h"

bool expansion_begin(expansion *work, string_list overrides, string_list filters) {
  const reader *input = &work->input;
  arena *pool = &input->store->pool;
  work->cases_left = MAX_CASES;
  work->exclude_tests_left = MAX_EXCLUDE_TESTS;
  work->stages_left = MAX_CHAINED_STAGES;
  work->shared = arena_allocate(pool, input->known->count, sizeof *work->shared);
  work->override_count = overrides.count;
  work->overrides = arena_allocate(pool, work->override_count, sizeof *work->overrides);
  for (size_t at = 0; at < work->override_count; at++) {
    if (!key_source_read_override(input, overrides.items[at], &work->overrides[at]))
      return false;
    work->overrides[at].below = at ? &work->overrides[at - 1] : NULL;
  }
  reader options = {input->known, input->store, &work->filter_mistake};
  work->filters = arena_allocate(pool, filters.count, sizeof *work->filters);
  while (work->filter_count < filters.count &&
         selection_read_filter(&options, filters.items[work->filter_count],
                               &work->filters[work->filter_count]))
    work->filter_count++;
  return true;
}

static bool add_with_inherited_keys(expansion *work, const node *written, key_source *own,
                                    const key_source *top, const inherited_keys *from) {
  shared_axes *shared = NULL;
  const cls_benchmark *benchmark = read_benchmark(work, written, top, &shared);
  if (benchmark && benchmark_is_chain(benchmark)) {
    size_t first = work->set->entry_count;
    return add_chains(work, written, own, top, from) && expansion_check_used(work, own, first);
  }
  entry *added = benchmark ? read_entry(work, written, own, top, benchmark, shared, true) : NULL;
  return added && add_cases(work, added, top, shared, from);
}

bool expansion_add_entry(expansion *work, const node *written, const inherited_keys *from) {
  const reader *input = &work->input;
  if (written->kind == NODE_SCALAR && strchr(written->text, ':'))
    return node_fail(written, input->error, "put a space after the colon in '%.100s'",
                     written->text);
  if (written->kind == NODE_SCALAR)
    return node_fail(written, input->error, "an entry takes keys, as in '- benchmark: %.100s'",
                     written->text);
  if (!node_expect(written, NODE_MAP, "an entry", input->error))
    return false;
  if (written->count == 0)
    return true;
  key_source own;
  if (!key_source_read(input, written, FROM_ENTRY, &own))
    return false;
  own.below = from->defaults;
  if (work->override_count == 0)
    return add_with_inherited_keys(work, written, &own, &own, from);
  work->overrides[0].below = &own;
  bool fine = add_with_inherited_keys(work, written, &own,
                                      &work->overrides[work->override_count - 1], from);
  work->overrides[0].below = NULL;
  return fine;
}

static bool has_own_name(const cls_benchmark *benchmark, const case_settings *settings,
                         entry_key key, const char *name) {
  return key == KEY_INPUTS ? supplied_find(&settings->inputs, name) != NULL
                           : keys_find(named_keys(benchmark, key), name) >= 0;
}

static bool has_name(const entry *source, entry_key key, const char *name) {
  if (!benchmark_is_chain(source->benchmark))
    return has_own_name(source->benchmark, &source->settings, key, name);
  const chain *whole = chain_of(source->benchmark);
  for (const chain_stage *each = whole->stages; each < whole->stages + whole->stage_count; each++) {
    const char *within = name_within_stage(each->name, name);
    if ((within || key != KEY_INPUTS || each == whole->stages) &&
        has_own_name(each->item.benchmark, &each->item.settings, key, within ? within : name))
      return true;
  }
  return false;
}

bool expansion_check_used(const expansion *work, const key_source *inherited, size_t first) {
  const suite_set *set = work->set;
  static const char *const things[KEY_COUNT] = {
      [KEY_PARAMS] = "parameter", [KEY_TUNING] = "knob", [KEY_INPUTS] = "input buffer"};
  for (entry_key key = 0; key < KEY_COUNT; key++) {
    const node *map = !things[key] ? NULL : inherited->written[key];
    for (size_t pair = 0; map && pair < map->count; pair++) {
      const node *name = map_key(map, pair);
      size_t at = first;
      while (at < set->entry_count && !has_name(set->entries[at], key, name->text))
        at++;
      if (at == set->entry_count)
        return node_fail(name, work->input.error, "no %s has the %s '%s'",
                         inherited->kind == FROM_ENTRY ? "stage of this chain"
                                                       : "benchmark in the suite",
                         things[key], name->text);
    }
  }
  return true;
}
