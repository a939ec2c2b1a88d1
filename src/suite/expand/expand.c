/* Stacks each entry's key sources, and keeps the combinations that are valid and wanted. */
#include "suite/expand/expand.h"

#include "base/keys.h"
#include "suite/expand/arrays.h"
#include "suite/expand/combination.h"
#include "suite/expand/shape_checks.h"
#include "suite/limits.h"

#include <stdlib.h>

bool expansion_begin(expansion *work, string_list overrides, string_list filters) {
  const reader *input = &work->input;
  arena *pool = &input->store->pool;
  work->cases_left = MAX_CASES;
  work->exclude_tests_left = MAX_EXCLUDE_TESTS;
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

static bool exclude(expansion *work, const entry *source, const key_source *top, bool *kept) {
  const key_source *excluding = key_source_find(top, KEY_EXCLUDE, NULL);
  if (!excluding)
    return true;
  uint64_t tests = (uint64_t)source->combinations * excluding->excluded.values;
  if (tests > work->exclude_tests_left)
    return node_fail(excluding->written[KEY_EXCLUDE], work->input.error,
                     "cases times the values under exclude are past the limit of %d",
                     MAX_EXCLUDE_TESTS);
  work->exclude_tests_left -= (size_t)tests;
  combinations_select(source, &excluding->excluded, false, kept);
  return true;
}

static bool require(const entry *source, bool *kept, failure *error) {
  if (!benchmark_is_custom(source->benchmark) || !custom_of(source->benchmark)->rule_count)
    return true;
  for (size_t number = 0; number < source->combinations && !error->failed; number++) {
    bench_case item;
    if (kept[number] && combination_is_offered(source, number, &item))
      kept[number] = custom_is_wanted(&item, error);
  }
  return !error->failed;
}

/* Rules are checked after `exclude` but before --filter, so that a filter hides no error. */
static bool add_cases(expansion *work, entry *source, const key_source *top,
                      const shared_axes *shared) {
  suite_set *set = work->set;
  bool *kept =
      memset(heap_allocate(source->combinations, sizeof *kept), true, source->combinations);
  bool fine = exclude(work, source, top, kept) && require(source, kept, work->input.error);
  for (size_t number = 0; fine && number < source->combinations; number++) {
    work->unfiltered += kept[number];
    fine = !kept[number] || combination_check(source, shared, number, work->input.error);
  }
  fine = fine && check_shapes(&work->input, source, kept);
  for (size_t number = 0; fine && source->settings.weight > 0 && number < source->combinations;
       number++)
    if (kept[number])
      *APPEND(set->weighted, set->weighted_count) =
          (case_number){(uint32_t)set->entry_count, (uint32_t)number};
  for (size_t at = 0; fine && at < work->filter_count; at++)
    combinations_select(source, &work->filters[at], true, kept);
  for (size_t number = 0; fine && number < source->combinations; number++)
    if (kept[number])
      *APPEND(set->cases, set->count) = (case_number){(uint32_t)set->entry_count, (uint32_t)number};
  free(kept);
  set->entries = heap_grow(set->entries, set->entry_count, sizeof(entry *));
  set->entries[set->entry_count++] = source;
  return fine;
}

/* With no size given, the shapes of the entry's files may imply one. */
static entry *read_sized(expansion *work, const node *written, key_source *own,
                         const key_source *top, const cls_benchmark *benchmark,
                         shared_axes *shared) {
  const reader *input = &work->input;
  size_t cases_before = work->cases_left;
  supplied_arrays inputs;
  entry *added = entry_read(input, written, top, benchmark, shared, &work->cases_left);
  if (!added || !arrays_read(input, top, KEY_INPUTS, &inputs))
    return NULL;
  added->settings.inputs = inputs;
  if (key_source_find(top, KEY_SIZES, NULL) || benchmark->size_kind == CLS_SIZE_NONE ||
      !(inputs.count || benchmark_is_custom(benchmark)))
    return added;
  if (!size_from_shapes(input, added, &own->written[KEY_SIZES]))
    return NULL;
  work->cases_left = cases_before;
  added = entry_read(input, written, top, benchmark, shared, &work->cases_left);
  if (added)
    added->settings.inputs = inputs;
  return added;
}

static bool add_with_inherited_keys(expansion *work, const node *written, key_source *own,
                                    const key_source *top, const inherited_keys *from) {
  const reader *input = &work->input;
  const key_source *naming = key_source_find(top, KEY_BENCHMARK, NULL);
  if (!naming)
    return node_fail(written, input->error, "this entry needs 'benchmark: NAME'");
  const cls_benchmark *benchmark =
      registry_find(input->known, naming->written[KEY_BENCHMARK]->text);
  shared_axes *shared = &work->shared[benchmark - input->known->benchmarks];
  if (benchmark_is_custom(benchmark)) {
    work->last_kernel = kernel_spec_read(input, written, top, work->last_kernel);
    if (!work->last_kernel)
      return false;
    benchmark = &work->last_kernel->kernel.benchmark;
    *shared = (shared_axes){0};
  }
  if (own->written[KEY_EXCLUDE] &&
      !selection_read_exclude(input, own->written[KEY_EXCLUDE], benchmark, &own->excluded))
    return false;
  entry *added = read_sized(work, written, own, top, benchmark, shared);
  if (!added)
    return false;
  added->settings.suite = from->name;
  added->devices = from->devices;
  return add_cases(work, added, top, shared);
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

static bool has_name(const entry *source, entry_key key, const char *name) {
  return key == KEY_INPUTS ? supplied_find(&source->settings.inputs, name) != NULL
                           : keys_find(named_keys(source->benchmark, key), name) >= 0;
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
        return node_fail(name, work->input.error, "no benchmark in the suite has the %s '%s'",
                         things[key], name->text);
    }
  }
  return true;
}
