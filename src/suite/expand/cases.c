/* Reads an entry, and keeps the combinations that are valid and wanted. */
#include "suite/expand/cases.h"

#include "suite/expand/arrays.h"
#include "suite/expand/combination.h"
#include "suite/expand/shape_checks.h"
#include "suite/limits.h"

#include <stdlib.h>

const cls_benchmark *read_benchmark(expansion *work, const node *written, const key_source *top,
                                    shared_axes **shared) {
  const reader *input = &work->input;
  const key_source *naming = key_source_find(top, KEY_BENCHMARK, NULL);
  if (!naming) {
    node_fail(written, input->error, "this entry needs 'benchmark: NAME'");
    return NULL;
  }
  const cls_benchmark *benchmark =
      registry_find(input->known, naming->written[KEY_BENCHMARK]->text);
  *shared = &work->shared[benchmark - input->known->benchmarks];
  if (!benchmark_is_custom(benchmark))
    return benchmark;
  work->last_kernel = kernel_spec_read(input, written, top, work->last_kernel);
  *shared = arena_allocate(&input->store->pool, 1, sizeof **shared);
  return work->last_kernel ? &work->last_kernel->kernel.benchmark : NULL;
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

bool *combinations_not_excluded(expansion *work, const entry *source, const key_source *top) {
  bool *kept =
      memset(heap_allocate(source->combinations, sizeof *kept), true, source->combinations);
  if (exclude(work, source, top, kept))
    return kept;
  free(kept);
  return NULL;
}

bool *combinations_valid(expansion *work, entry *source, const key_source *top,
                         const shared_axes *shared) {
  bool *kept = combinations_not_excluded(work, source, top);
  bool fine = kept && require(source, kept, work->input.error);
  for (size_t number = 0; fine && number < source->combinations; number++)
    fine = !kept[number] || combination_check(source, shared, number, work->input.error);
  if (fine && check_shapes(&work->input, source, kept))
    return kept;
  free(kept);
  return NULL;
}

/* Rules are checked after `exclude` but before --filter, so that a filter hides no error. */
bool add_cases(expansion *work, entry *source, const key_source *top, const shared_axes *shared,
               const inherited_keys *from) {
  suite_set *set = work->set;
  source->settings.suite = from->name;
  source->devices = from->devices;
  bool *kept = combinations_valid(work, source, top, shared);
  if (!kept)
    return false;
  for (size_t number = 0; number < source->combinations; number++)
    work->unfiltered += kept[number];
  for (size_t number = 0; source->settings.weight > 0 && number < source->combinations; number++)
    if (kept[number])
      *APPEND(set->weighted, set->weighted_count) =
          (case_number){(uint32_t)set->entry_count, (uint32_t)number};
  for (size_t at = 0; at < work->filter_count; at++)
    combinations_select(source, &work->filters[at], true, kept);
  for (size_t number = 0; number < source->combinations; number++)
    if (kept[number])
      *APPEND(set->cases, set->count) = (case_number){(uint32_t)set->entry_count, (uint32_t)number};
  free(kept);
  set->entries = heap_grow(set->entries, set->entry_count, sizeof(entry *));
  set->entries[set->entry_count++] = source;
  return true;
}

entry *read_entry(expansion *work, const node *written, key_source *own, const key_source *top,
                  const cls_benchmark *benchmark, shared_axes *shared, bool may_find_size) {
  const reader *input = &work->input;
  if (own->written[KEY_EXCLUDE] &&
      !selection_read_exclude(input, own->written[KEY_EXCLUDE], benchmark, &own->excluded))
    return NULL;
  size_t cases_before = work->cases_left;
  supplied_arrays inputs;
  entry *added = entry_read(input, written, top, benchmark, shared, &work->cases_left);
  if (!added || !arrays_read(input, top, KEY_INPUTS, &inputs))
    return NULL;
  added->settings.inputs = inputs;
  if (!may_find_size || key_source_find(top, KEY_SIZES, NULL) ||
      benchmark->size_kind == CLS_SIZE_NONE || !(inputs.count || benchmark_is_custom(benchmark)))
    return added;
  if (!size_from_shapes(input, added, &own->written[KEY_SIZES]))
    return NULL;
  work->cases_left = cases_before;
  added = entry_read(input, written, top, benchmark, shared, &work->cases_left);
  if (added)
    added->settings.inputs = inputs;
  return added;
}
