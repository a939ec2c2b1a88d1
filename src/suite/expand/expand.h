/* Turns entries into the numbered cases of a set, under the run's overrides and filters. */
#ifndef SUITE_EXPAND_EXPAND_H
#define SUITE_EXPAND_EXPAND_H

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
  size_t cases_left, exclude_tests_left;
  size_t unfiltered; /* the cases that `exclude` left */
} expansion;

/* What entries get from the suite that holds them. */
typedef struct {
  const char *name;
  const key_source *defaults;
  const string_list *devices;
} inherited_keys;

bool expansion_begin(expansion *work, string_list overrides, string_list filters);
bool expansion_add_entry(expansion *work, const node *written, const inherited_keys *from);

/* Refuses a name under the source's params, tuning or inputs that no entry from number `first` on
 * has. */
bool expansion_check_used(const expansion *work, const key_source *inherited, size_t first);

#endif
