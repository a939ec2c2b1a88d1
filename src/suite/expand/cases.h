/* The steps that take one entry to its cases, and the state that all entries share. */
#ifndef SUITE_EXPAND_CASES_H
#define SUITE_EXPAND_CASES_H

#include "suite/expand/entry.h"
#include "suite/kernel/spec.h"

typedef struct {
  uint32_t entry, combination;
} case_number;

typedef struct suite_set {
  node_store store;
  snapshot own_files; /* used unless the request brings a snapshot */
  const char *name, *description;
  const entry **entries;
  size_t entry_count;
  case_number *cases;
  size_t count;
  case_number *weighted; /* the cases that have a weight, even if --filter removed them */
  size_t weighted_count;
} suite_set;

typedef struct {
  reader input;
  suite_set *set;
  key_source *overrides; /* each overrides the one before */
  size_t override_count;
  selection *filters;
  size_t filter_count;
  failure filter_mistake; /* reported last, as a mistake in the suite may cause it */
  shared_axes *shared;    /* for each benchmark of the registry */
  const kernel_spec *last_kernel;
  size_t cases_left, exclude_tests_left, stages_left;
  size_t unfiltered; /* the cases that `exclude` left */
} expansion;

/* What entries get from the suite that holds them. */
typedef struct {
  const char *name;
  const key_source *defaults;
  const string_list *devices;
} inherited_keys;

/* The benchmark that the keys name, with a user's kernel read. NULL on failure. */
const cls_benchmark *read_benchmark(expansion *work, const node *written, const key_source *top,
                                    shared_axes **shared);

/* Reads the entry's axes, inputs and `exclude`. With `may_find_size` and no size given, the shapes
   of its files may imply one. NULL on failure. */
entry *read_entry(expansion *work, const node *written, key_source *own, const key_source *top,
                  const cls_benchmark *benchmark, shared_axes *shared, bool may_find_size);

/* Both give a flag for each combination, to be freed, or NULL on failure. The first only applies
   `exclude`. The second applies `require` too, and checks the rules and shapes of the rest. */
bool *combinations_not_excluded(expansion *work, const entry *source, const key_source *top);
bool *combinations_valid(expansion *work, entry *source, const key_source *top,
                         const shared_axes *shared);

/* Adds the entry to the set, with those of its valid cases that the filters keep. */
bool add_cases(expansion *work, entry *source, const key_source *top, const shared_axes *shared,
               const inherited_keys *from);

#endif
