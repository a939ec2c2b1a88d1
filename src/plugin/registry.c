/* Collects descriptors, and checks them as they arrive. */
#include "plugin/registry.h"

#include "base/keys.h"

#include <stdlib.h>
#include <strings.h>

static cls_benchmark *find(const registry *known, const char *name) {
  for (size_t at = 0; at < known->count; at++)
    if (strcasecmp(known->benchmarks[at].name, name) == 0)
      return &known->benchmarks[at];
  return NULL;
}

const cls_benchmark *registry_find(const registry *known, const char *name) {
  return find(known, name);
}

const cls_variant *benchmark_variant(const cls_benchmark *benchmark, const char *name) {
  for (const cls_variant *variant = benchmark->variants; variant->name; variant++)
    if (strcasecmp(variant->name, name) == 0)
      return variant;
  return NULL;
}

const char *benchmark_default_variant(const cls_benchmark *benchmark) {
  const cls_variant *tuned = benchmark_variant(benchmark, "tuned");
  return (tuned ? tuned : benchmark->variants)->name;
}

cls_type benchmark_default_precision(const cls_benchmark *benchmark) {
  if (benchmark->precisions & CLS_BIT(CLS_FP32))
    return CLS_FP32;
  return (cls_type)__builtin_ctz(benchmark->precisions);
}

const char *benchmark_unit(const cls_benchmark *benchmark, cls_type precision) {
  static const char *const names[] = {"GB/s", "GFLOP/s", "images/s", "us", "ns", "frames/s"};
  if (benchmark->unit == CLS_UNIT_OPERATIONS && !cls_is_float(precision))
    return "GOP/s";
  return names[benchmark->unit];
}

static bool check_version(unsigned version, failure *error) {
  return version == CLS_INTERFACE_VERSION ||
         fail(error, "it was built for plugin interface %u, and this runner has %d; rebuild it",
              version, CLS_INTERFACE_VERSION);
}

static bool check_descriptor(const cls_benchmark *benchmark, failure *error) {
  if (!benchmark->name || !benchmark->summary || !benchmark->plan || !benchmark->verify ||
      !benchmark->precisions || !benchmark->variants || !benchmark->variants->name)
    return fail(error,
                "a benchmark needs a name, a summary, precisions, a variant, plan and verify");
  if (benchmark->size_kind != CLS_SIZE_NONE && !benchmark->default_size)
    return fail(error, "%s needs a default size", benchmark->name);
  if (keys_count(benchmark->params) > CLS_MAX_KEYS || keys_count(benchmark->knobs) > CLS_MAX_KNOBS)
    return fail(error, "%s has more than %d parameters or %d knobs", benchmark->name, CLS_MAX_KEYS,
                CLS_MAX_KNOBS);
  for (const cls_key *key = benchmark->params; key && key->name; key++) {
    failure cause = {0};
    cls_value value;
    if (!key->fallback || !key_parse(key, key->fallback, &value, &cause))
      return fail(error, "parameter %s of %s needs a valid default", key->name, benchmark->name);
  }
  return true;
}

static bool add_benchmark(registry *known, const cls_benchmark *benchmark, failure *error) {
  if (!check_version(benchmark->interface_version, error) || !check_descriptor(benchmark, error))
    return false;
  if (find(known, benchmark->name))
    return fail(error, "there is already a benchmark called %s", benchmark->name);
  *APPEND(known->benchmarks, known->count) = *benchmark;
  return true;
}

static bool add_variant(registry *known, const cls_added_variant *added, failure *error) {
  cls_benchmark *benchmark = find(known, added->benchmark);
  if (!benchmark)
    return fail(error, "it adds a variant to %s, which is no benchmark", added->benchmark);
  if (strcmp(benchmark->name, "kernel") == 0 || strcmp(benchmark->name, "chain") == 0)
    return fail(error, "%s takes no variants, as each suite defines its own", benchmark->name);
  if (!added->variant.name || !added->variant.plan)
    return fail(error, "its variant of %s needs a name and a plan", benchmark->name);
  const cls_variant *reserved = benchmark_variant(benchmark, added->variant.name);
  if (reserved && reserved->plan)
    return fail(error, "%s already has a variant called %s", benchmark->name, reserved->name);
  size_t count = 0;
  while (benchmark->variants[count].name)
    count++;
  cls_variant *variants = arena_allocate(&known->pool, count + 2, sizeof *variants);
  memcpy(variants, benchmark->variants, count * sizeof *variants);
  variants[reserved ? (size_t)(reserved - benchmark->variants) : count] = added->variant;
  benchmark->variants = variants;
  return true;
}

bool registry_add(registry *known, const cls_plugin *plugin, failure *error) {
  if (!check_version(plugin->interface_version, error))
    return false;
  for (const cls_benchmark *const *each = plugin->benchmarks; each && *each; each++)
    if (!add_benchmark(known, *each, error))
      return false;
  for (const cls_added_variant *each = plugin->variants; each && each->benchmark; each++)
    if (!add_variant(known, each, error))
      return false;
  return true;
}

void registry_free(registry *known) {
  free(known->benchmarks);
  free(known->libraries.items);
  arena_free(&known->pool);
  *known = (registry){0};
}
