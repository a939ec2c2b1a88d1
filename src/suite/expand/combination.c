/* Makes the case that a number stands for, and tests cases against rules and selections. */
#include "suite/expand/combination.h"

#include "base/keys.h"
#include "chain/descriptor.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

void combination_values(const entry *source, size_t number, const axis_value **picked) {
  for (size_t at = source->axis_count; at-- > 0;) {
    const value_list *values = &source->axes[at]->values;
    picked[at] = &values->items[number % values->count];
    number /= values->count;
  }
}

static void apply(bench_case *item, const axis *line, const axis_value *value) {
  cls_value plain = {value->numbers[0], value->word};
  switch (line->target.key) {
  case KEY_SIZES:
    for (size_t at = 0; at < MAX_RANK; at++)
      item->size[at] = value->is_foreign ? 1 : cls_max(1, (uint64_t)value->numbers[at]);
    break;
  case KEY_PRECISION:
    item->precision = (cls_type)(CLS_FP16 + (int)plain.number);
    break;
  case KEY_VARIANT:
    item->variant = plain.word;
    break;
  case KEY_MEMORY:
    item->memory = (memory_mode)plain.number;
    break;
  case KEY_IN_FLIGHT:
    item->in_flight = (unsigned)plain.number;
    break;
  case KEY_RATE:
    item->rate = plain.number;
    break;
  case KEY_PARAMS:
    item->params[line->slot] = plain;
    break;
  default:
    item->knobs[line->slot] = plain;
    item->pinned_knobs |= UINT64_C(1) << line->slot;
  }
}

/* Returns whether the benchmark offers every value. */
static bool assemble(const entry *source, size_t number, const axis_value **picked,
                     bench_case *item) {
  *item = (bench_case){source->benchmark, .size = {1, 1, 1}, .settings = source->settings};
  combination_values(source, number, picked);
  if (benchmark_is_chain(source->benchmark))
    chain_complete_case(item);
  bool offered = true;
  for (size_t at = 0; at < source->axis_count; at++) {
    apply(item, source->axes[at], picked[at]);
    offered = offered && !picked[at]->is_foreign;
  }
  return offered;
}

bool combination_is_offered(const entry *source, size_t number, bench_case *item) {
  const axis_value *picked[MAX_AXES];
  return assemble(source, number, picked, item);
}

static void explain_foreign(const entry *source, const axis_value *const *picked,
                            bench_case *item) {
  text words = {0};
  size_t first = 0;
  while (!picked[first]->is_foreign)
    first++;
  if (source->axes[first]->target.key == KEY_SIZES) {
    size_add(&words, picked[first]->numbers);
    snprintf(item->foreign_size, sizeof item->foreign_size, "%s", text_string(&words));
    text_clear(&words);
  }
  value_add_foreign(&words, &source->axes[first]->target, picked[first]);
  snprintf(item->skip_reason, sizeof item->skip_reason, "%s", text_string(&words));
  text_free(&words);
}

void combination_case(const entry *source, size_t number, bench_case *item) {
  const axis_value *picked[MAX_AXES];
  if (!assemble(source, number, picked, item)) {
    explain_foreign(source, picked, item);
    return;
  }
  const char *name = source->benchmark->name, *rule = case_broken_rule(item);
  if (rule)
    snprintf(item->skip_reason, sizeof item->skip_reason, "%s: %s", name, rule);
  else if (source->benchmark->family == CLS_TRANSFER && item->settings.scope == SCOPE_KERNEL)
    snprintf(item->skip_reason, sizeof item->skip_reason, SCOPE_REFUSAL, name);
  else if (case_runs_frames(item) && !settings_allow_frames(&item->settings))
    snprintf(item->skip_reason, sizeof item->skip_reason, FRAMES_REFUSAL);
}

static bool rules_see(const axis *line) {
  entry_key key = line->target.key;
  return key == KEY_SIZES || key == KEY_PRECISION || key == KEY_PARAMS;
}

/* Where to report a broken rule: the first of the entry's own values whose default would make the
 * case valid, or else the entry. */
static const node *find_culprit(const entry *source, const shared_axes *shared,
                                const axis_value *const *picked, const bench_case *item) {
  for (size_t at = 0; at < source->axis_count; at++) {
    const axis *line = source->axes[at];
    if (!rules_see(line) || line->target.is_inherited)
      continue;
    bench_case mended = *item;
    apply(&mended, line, axis_usual_value(shared, line));
    if (!case_broken_rule(&mended))
      return picked[at]->where;
  }
  return source->where;
}

bool combination_check(const entry *source, const shared_axes *shared, size_t number,
                       failure *error) {
  const axis_value *picked[MAX_AXES];
  bench_case item;
  if (!source->benchmark->broken_rule || !assemble(source, number, picked, &item) ||
      !case_broken_rule(&item))
    return true;
  /* A rule does not say which values break it. If the case is valid with the benchmark's defaults
   * in place of all inherited values, the entry is not at fault. */
  bench_case own = item;
  for (size_t at = 0; at < source->axis_count; at++)
    if (rules_see(source->axes[at]) && source->axes[at]->target.is_inherited)
      apply(&own, source->axes[at], axis_usual_value(shared, source->axes[at]));
  const char *rule = case_broken_rule(&own);
  if (!rule)
    return true;
  text shown = {0};
  case_add_problem(&shown, &item);
  node_fail(find_culprit(source, shared, picked, &own), error, "%s %s: %s", source->benchmark->name,
            text_string(&shown), rule);
  text_free(&shown);
  return false;
}

static bool meets(const entry *source, const condition *test, const axis_value *value) {
  for (size_t at = 0; at < test->values.count; at++) {
    axis_value wanted = test->values.items[at];
    if (test->key == KEY_SIZES)
      size_fit(source->benchmark->size_kind, wanted.numbers);
    if (value_compare(&wanted, value) == 0)
      return true;
  }
  return false;
}

/* A column that all the entry's cases share, or NULL. */
static const char *shared_column(const entry *source, entry_key key) {
  const case_settings *settings = &source->settings;
  bool is_chain = benchmark_is_chain(source->benchmark);
  const char *const words[] = {[KEY_BENCHMARK] = source->benchmark->name,
                               [KEY_STAGES] =
                                   is_chain ? chain_of(source->benchmark)->stage_names : NULL,
                               [KEY_SCOPE] = scope_names[settings->scope],
                               [KEY_CACHE] = cache_names[settings->cache],
                               [KEY_LABEL] = settings->label,
                               [KEY_SUITE] = settings->suite};
  return words[key];
}

/* A chain has a parameter's or a knob's value if any stage does, or the stage that is named. */
static bool stage_meets(const entry *source, const condition *test, const chain_stage *stage) {
  const bench_case *item = &stage->item;
  const char *within = name_within_stage(stage->name, test->name);
  int at = keys_find(named_keys(item->benchmark, test->key), within ? within : test->name);
  if (at < 0 || (test->key == KEY_TUNING && !(item->pinned_knobs >> at & 1)))
    return false;
  cls_value value = (test->key == KEY_PARAMS ? item->params : item->knobs)[at];
  return meets(source, test, &(axis_value){{value.number}, .word = value.word});
}

static bool chain_meets(const entry *source, const condition *test) {
  const chain *whole = chain_of(source->benchmark);
  for (size_t at = 0; at < whole->stage_count; at++)
    if (stage_meets(source, test, &whole->stages[at]))
      return true;
  return false;
}

/* Clears holds[number] where the condition fails. Returns false if it fails everywhere. */
static bool narrow(const entry *source, const condition *test, bool *holds) {
  if (test->name && benchmark_is_chain(source->benchmark))
    return chain_meets(source, test);
  size_t period = source->combinations;
  for (size_t at = 0; at < source->axis_count; at++) {
    const axis *line = source->axes[at];
    size_t run = period / line->values.count;
    if (line->target.key != test->key ||
        (test->name && strcasecmp(test->name, line->target.name) != 0)) {
      period = run;
      continue;
    }
    for (size_t value = 0; value < line->values.count; value++)
      if (!meets(source, test, &line->values.items[value]))
        for (size_t first = value * run; first < source->combinations; first += period)
          memset(holds + first, false, run);
    return true;
  }
  axis_value shared = {.word = shared_column(source, test->key)};
  return shared.word && meets(source, test, &shared);
}

void combinations_select(const entry *source, const selection *chosen, bool keep_picked,
                         bool *kept) {
  size_t count = source->combinations;
  bool *picked = heap_allocate(2 * count, sizeof *picked), *holds = picked + count;
  for (size_t at = 0; at < chosen->count; at++) {
    memset(holds, true, count);
    const condition *test = chosen->alternatives[at];
    while (test && narrow(source, test, holds))
      test = test->next;
    for (size_t number = 0; !test && number < count; number++)
      picked[number] |= holds[number];
  }
  for (size_t number = 0; number < count; number++)
    kept[number] &= picked[number] == keep_picked;
  free(picked);
}
