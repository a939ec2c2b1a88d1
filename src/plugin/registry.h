/* The benchmarks that suites can name: the built-in ones, and those of loaded plugins. */
#ifndef PLUGIN_REGISTRY_H
#define PLUGIN_REGISTRY_H

#include "base/failure.h"
#include "base/heap.h"
#include "base/names.h"

#include <clsuite.h>

/* A zeroed registry is empty. Add everything before looking anything up: adding moves items. */
typedef struct {
  cls_benchmark *benchmarks;
  size_t count;
  string_list libraries; /* the paths of the plugins that were loaded, in order */
  arena pool;
} registry;

/* Refuses a wrong interface version, an incomplete descriptor and a name that is taken. */
bool registry_add(registry *known, const cls_plugin *plugin, failure *error);

/* Both match in any letter case, and return NULL for an unknown name. */
const cls_benchmark *registry_find(const registry *known, const char *name);
const cls_variant *benchmark_variant(const cls_benchmark *benchmark, const char *name);

const char *benchmark_default_variant(const cls_benchmark *benchmark);

/* fp32, or else the first that the benchmark offers. */
cls_type benchmark_default_precision(const cls_benchmark *benchmark);

/* The text of the `unit` column. */
const char *benchmark_unit(const cls_benchmark *benchmark, cls_type precision);

void registry_free(registry *known);

#endif
