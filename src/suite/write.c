/* Writes one case as a suite's entry. */
#include "suite/write.h"

#include "base/arena_format.h"
#include "base/elements.h"
#include "base/keys.h"
#include "base/paths.h"
#include "chain/chain.h"
#include "chain/link.h"
#include "plugin/job_data.h"
#include "plugin/plan.h"
#include "suite/kernel/sources.h"
#include "suite/kernel/spec.h"
#include "suite/yaml/emit.h"

#include <strings.h>
#include <unistd.h>

static void add_key(text *target, entry_key key) {
  text_format(target, "%s %s: ", key == KEY_BENCHMARK ? "  -" : "   ", entry_keys[key].key.name);
}

static void add_text(text *target, entry_key key, const char *string) {
  if (!string[0])
    return;
  add_key(target, key);
  if (strspn(string, "abcdefghijklmnopqrstuvwxyz0123456789-") == strlen(string) &&
      string[0] != '-' && strcmp(string, "null") != 0 && key != KEY_LABEL &&
      key != KEY_BUILD_OPTIONS)
    text_add(target, string);
  else
    yaml_add_quoted(target, string);
  text_add(target, "\n");
}

static void add_setting(text *target, entry_key key, cls_value value, const char *unit) {
  if (key_is_default(&entry_keys[key].key, value))
    return;
  add_key(target, key);
  key_add_value(target, value);
  text_format(target, "%s\n", unit);
}

static cls_value number(double value) {
  return (cls_value){value, NULL};
}

static cls_value word(const char *string) {
  return (cls_value){0, string};
}

static void add_map(text *target, entry_key key, const cls_key *keys, const cls_value *values,
                    uint64_t chosen) {
  bool is_open = false;
  for (size_t at = 0; at < keys_count(keys); at++) {
    if (!(chosen >> at & 1))
      continue;
    if (!is_open)
      add_key(target, key);
    text_format(target, "%s%s: ", is_open ? ", " : "{", keys[at].name);
    if (values[at].word && strcasecmp(values[at].word, "null") == 0)
      yaml_add_quoted(target, values[at].word);
    else
      key_add_value(target, values[at]);
    is_open = true;
  }
  text_add(target, is_open ? "}\n" : "");
}

static void add_tolerance(text *target, const case_settings *settings) {
  const cls_value bounds[CLS_MAX_KEYS] = {[TOLERANCE_REL] = number(settings->tolerance.relative),
                                          [TOLERANCE_ABS] = number(settings->tolerance.absolute)};
  add_map(target, KEY_TOLERANCE, tolerance_keys, bounds,
          settings->tolerance.given ? UINT32_MAX : 0);
}

static void add_settings(text *target, const case_settings *settings) {
  add_setting(target, KEY_SCOPE, word(scope_names[settings->scope]), "");
  add_setting(target, KEY_CACHE, word(cache_names[settings->cache]), "");
  add_setting(target, KEY_CLOCK, word(clock_names[settings->clock]), "");
  if (settings->iterations != COUNT_AUTO)
    add_setting(target, KEY_ITERATIONS, number(settings->iterations), "");
  if (settings->warmup != COUNT_AUTO)
    add_setting(target, KEY_WARMUP, number(settings->warmup), "");
  add_setting(target, KEY_NOISE, number(settings->noise), "");
  add_setting(target, KEY_MAX_TIME, number(settings->max_time), "s");
  if (settings->rounds != COUNT_AUTO)
    add_setting(target, KEY_ROUNDS, number(settings->rounds), "");
  add_setting(target, KEY_TIMEOUT, number(settings->timeout), "s");
  if (settings->cooldown_seconds > 0)
    add_setting(target, KEY_COOLDOWN, number(settings->cooldown_seconds), "s");
  if (settings->cooldown_celsius > 0)
    add_setting(target, KEY_COOLDOWN, number(settings->cooldown_celsius), "C");
  add_setting(target, KEY_SEED, number((double)settings->seed), "");
  if (settings->deadline > 0)
    add_setting(target, KEY_DEADLINE, number(settings->deadline), "s");
  add_text(target, KEY_LABEL, settings->label);
  if (settings->weight > 0)
    add_setting(target, KEY_WEIGHT, number(settings->weight), "");
}

void suite_add_moved_options(text *target, const char *options, const char *beside,
                             const char *home) {
  const char *copied = options, *rest = options, *start = NULL;
  text moved = {0};
  arena pool = {0};
  for (int length = 0; (rest = next_include_folder(rest, &start, &length)) != NULL;) {
    const char *folder = path_beside(&pool, beside, arena_format(&pool, "%.*s", length, start));
    if (start[0] == '/' || access(folder, F_OK) != 0)
      continue;
    text_clear(&moved);
    text_add_path_from(&moved, home, folder);
    const char *quote = start[-1] != '"' && strchr(text_string(&moved), ' ') ? "\"" : "";
    text_format(target, "%.*s%s%s%s", (int)(start - copied), copied, quote,
                moved.length ? text_string(&moved) : ".", quote);
    copied = start + length;
  }
  text_add(target, copied);
  text_free(&moved);
  arena_free(&pool);
}

/* The -I folders of a user's kernel are relative to its suite, so they are rewritten for `home`. */
static void add_build_options(text *target, const bench_case *item, const char *home) {
  const node *written = benchmark_is_custom(item->benchmark)
                            ? kernel_spec_of(item->benchmark)->written[KEY_BUILD_OPTIONS]
                            : NULL;
  text options = {0};
  if (written)
    suite_add_moved_options(&options, item->settings.build_options, node_file(written), home);
  else
    text_add(&options, item->settings.build_options);
  add_text(target, KEY_BUILD_OPTIONS, text_string(&options));
  text_free(&options);
}

static void add_arrays(text *target, entry_key key, const supplied_arrays *arrays,
                       const char *home) {
  if (!arrays->count)
    return;
  add_key(target, key);
  for (size_t at = 0; at < arrays->count; at++) {
    text_add(target, at ? ", " : "{");
    yaml_add_scalar(target, arrays->items[at].buffer);
    text_add(target, ": ");
    yaml_add_path(target, arrays->items[at].file->path, home);
  }
  text_add(target, "}\n");
}

static void add_kernel_spec(text *target, const kernel_spec *kernel, const char *home) {
  for (entry_key key = KEY_SOURCE; key < KEY_EXPECTED; key++) {
    if (!kernel->written[key])
      continue;
    add_key(target, key);
    if (key == KEY_SOURCE)
      yaml_add_named_files(target, kernel->written[key], home);
    else if (key == KEY_REFERENCE)
      yaml_add_reference(target, kernel->written[key], home);
    else
      yaml_add_node(target, kernel->written[key]);
    text_add(target, "\n");
  }
  add_arrays(target, KEY_EXPECTED, &kernel->kernel.expected, home);
}

/* Of the entry's inputs, those that this one case has: a parameter may add a buffer. */
static void add_inputs(text *target, const bench_case *item, bool is_later_stage,
                       const char *home) {
  if (!item->settings.inputs.count)
    return;
  job *plan = job_plan_problem(item);
  supplied_arrays own = {arena_allocate(&plan->pool, plan->buffer_count, sizeof *own.items), 0,
                         NULL};
  for (size_t at = 0; at < plan->buffer_count; at++) {
    const supplied_array *given = supplied_input(item, &plan->buffers[at].spec);
    if (given && !(is_later_stage && &plan->buffers[at] == stage_input(plan)))
      own.items[own.count++] = *given;
  }
  add_arrays(target, KEY_INPUTS, &own, home);
  job_free(plan);
}

static void add_benchmark(text *target, const bench_case *item) {
  text size = {0};
  case_add_size(&size, item);
  add_text(target, KEY_BENCHMARK, item->benchmark->name);
  add_text(target, KEY_SIZES, text_string(&size));
  add_text(target, KEY_PRECISION, precision_name(item->precision));
  add_text(target, KEY_VARIANT, item->variant);
  text_free(&size);
}

static void add_named_values(text *target, const bench_case *item) {
  add_map(target, KEY_PARAMS, item->benchmark->params, item->params, UINT32_MAX);
  add_map(target, KEY_TUNING, item->benchmark->knobs, item->knobs, item->pinned_knobs);
}

static void add_checks_and_files(text *target, const bench_case *item, bool is_later_stage,
                                 const char *home) {
  add_tolerance(target, &item->settings);
  if (benchmark_is_custom(item->benchmark))
    add_kernel_spec(target, kernel_spec_of(item->benchmark), home);
  if (!item->skip_reason[0])
    add_inputs(target, item, is_later_stage, home);
}

/* A stage is written as an entry is, but further in. */
static void add_stage(text *target, const bench_case *whole, size_t number, const char *home) {
  knob_set pins = pins_of(whole);
  bench_case item = chain_stage_case(whole, number, &pins);
  text lines = {0};
  add_benchmark(&lines, &item);
  add_named_values(&lines, &item);
  const char *options = item.settings.build_options;
  if (!options[0] && whole->settings.build_options[0]) {
    add_key(&lines, KEY_BUILD_OPTIONS);
    text_add(&lines, "\"\"\n");
  } else if (benchmark_is_custom(item.benchmark) ||
             strcmp(options, whole->settings.build_options) != 0) {
    add_build_options(&lines, &item, home);
  }
  add_checks_and_files(&lines, &item, number > 0, home);
  for (char *rest = lines.bytes; rest && *rest;)
    text_format(target, "    %s\n", strsep(&rest, "\n"));
  text_free(&lines);
}

void suite_add_entry(text *target, const bench_case *item, const char *home) {
  bool is_chain = benchmark_is_chain(item->benchmark);
  if (is_chain)
    add_text(target, KEY_BENCHMARK, item->benchmark->name);
  else
    add_benchmark(target, item);
  add_text(target, KEY_MEMORY, mode_names[item->memory]);
  add_setting(target, KEY_IN_FLIGHT, number(item->in_flight), "");
  if (item->rate > 0)
    add_setting(target, KEY_RATE, number(item->rate), "");
  if (!is_chain)
    add_named_values(target, item);
  add_settings(target, &item->settings);
  add_build_options(target, item, home);
  if (!is_chain) {
    add_checks_and_files(target, item, false, home);
    return;
  }
  text_format(target, "    %s:\n", entry_keys[KEY_STAGES].key.name);
  for (size_t at = 0; at < chain_of(item->benchmark)->stage_count; at++)
    add_stage(target, item, at, home);
}
