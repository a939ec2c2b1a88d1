/* Compares tasks by each name that an option can select them by. */
#include "export/choice.h"

#include "base/elements.h"
#include "base/keys.h"

#include <stdlib.h>

enum { MOST_SHOWN = 4 };

typedef enum {
  BY_HOST,
  BY_DEVICE,
  BY_BENCHMARK,
  BY_VARIANT,
  BY_PRECISION,
  BY_SIZE,
  BY_PARAMS,
  BY_MEMORY,
  BY_SCOPE,
  BY_CACHE,
  BY_IN_FLIGHT,
  BY_RATE,
  BY_TUNING,
  BY_LABEL,
  BY_SUITE,
  SELECTOR_COUNT
} selector;

static const char *const selector_names[SELECTOR_COUNT] = {
    "host",  "device", "benchmark", "variant", "precision", "size",  "params", "memory",
    "scope", "cache",  "in_flight", "rate",    "tuning",    "label", "suite"};

static const char *value_of(text *value, const schedule *work, size_t index, selector which) {
  const task *each = &work->tasks[index];
  bench_case item;
  suites_case(work->suites, each->item, &item);
  const char *const words[SELECTOR_COUNT] = {
      [BY_HOST] = each->owner->remote ? each->owner->remote->name : "",
      [BY_BENCHMARK] = item.benchmark->name,
      [BY_VARIANT] = item.variant,
      [BY_PRECISION] = precision_name(item.precision),
      [BY_MEMORY] = mode_names[item.memory],
      [BY_SCOPE] = scope_names[item.settings.scope],
      [BY_CACHE] = cache_names[item.settings.cache],
      [BY_LABEL] = item.settings.label,
      [BY_SUITE] = item.settings.suite};
  text_clear(value);
  if (which == BY_DEVICE)
    text_format(value, "%zu", each->device->index);
  else if (which == BY_SIZE)
    case_add_size(value, &item);
  else if (which == BY_PARAMS && item.stage_params)
    text_add(value, item.stage_params);
  else if (which == BY_PARAMS)
    keys_add_pairs(value, item.benchmark->params, item.params, UINT32_MAX);
  else if (which == BY_IN_FLIGHT)
    text_format(value, "%u", item.in_flight);
  else if (which == BY_RATE)
    key_add_value(value, (cls_value){item.rate, item.rate > 0 ? NULL : "none"});
  else if (which == BY_TUNING)
    keys_add_pairs(value, item.benchmark->knobs, item.knobs, item.pinned_knobs);
  else
    text_add(value, words[which]);
  return text_string(value);
}

/* Adds "memory (copy, uma)" if the tasks differ in that. */
static void add_difference(text *message, const schedule *work, selector which) {
  text shown[MOST_SHOWN + 1] = {0};
  size_t count = 0;
  for (size_t index = 0; index < work->count && count <= MOST_SHOWN; index++) {
    const char *value = value_of(&shown[count], work, index, which);
    size_t same = 0;
    while (strcmp(text_string(&shown[same]), value) != 0)
      same++;
    count += same == count;
  }
  if (count > 1) {
    text_separate(message, ", ");
    text_format(message, "%s (", selector_names[which]);
    for (size_t at = 0; at < count; at++) {
      const char *value = at == MOST_SHOWN ? "..." : text_string(&shown[at]);
      text_format(message, "%s%.40s", at ? ", " : "", value[0] ? value : "none");
    }
    text_add(message, ")");
  }
  for (size_t at = 0; at < CLS_LENGTH(shown); at++)
    text_free(&shown[at]);
}

/* The value is quoted where a shell would otherwise act on it. */
static void add_option(text *options, selector which, const char *value) {
  if (which == BY_HOST || which == BY_DEVICE)
    text_add(options, which == BY_HOST ? " --on " : " --device ");
  else
    text_format(options, " --filter %s=", selector_names[which]);
  const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789=+-_.:";
  const char *quote = value[strspn(value, plain)] ? "'" : "";
  text_add(options, quote);
  for (; *value; value++)
    text_format(options, *value == '\'' ? "'\\%c'" : "%c", *value);
  text_add(options, quote);
}

/* Returns whether the options leave task `wanted` alone. No filter asks for an empty value. */
static bool add_options(text *options, const schedule *work, size_t wanted) {
  bool *is_dropped = heap_allocate(work->count, sizeof *is_dropped);
  size_t left = work->count;
  text own = {0}, other = {0};
  for (selector which = 0; which < SELECTOR_COUNT && left > 1; which++) {
    size_t before = left;
    const char *value = value_of(&own, work, wanted, which);
    for (size_t index = 0; value[0] && index < work->count; index++) {
      if (!is_dropped[index] && strcmp(value, value_of(&other, work, index, which)) != 0) {
        is_dropped[index] = true;
        left--;
      }
    }
    if (left < before)
      add_option(options, which, value);
  }
  text_free(&own);
  text_free(&other);
  free(is_dropped);
  return left == 1;
}

bool schedule_has_one_task(const schedule *work, failure *error) {
  if (work->count <= 1)
    return work->count || fail(error, "no case is left to export");
  text differences = {0}, options = {0};
  for (selector which = 0; which < SELECTOR_COUNT; which++)
    add_difference(&differences, work, which);
  bool has_filter = add_options(&options, work, 0);
  if (!has_filter) {
    text_clear(&options);
    has_filter = add_options(&options, work, work->count - 1);
  }
  fail(error, "export takes one case, but there are %zu. They differ in %s. %s%s", work->count,
       differences.length ? text_string(&differences) : "nothing that a filter can name",
       has_filter ? "To pick one, add" : "Put the entry in a suite of its own",
       has_filter ? text_string(&options) : "");
  text_free(&differences);
  text_free(&options);
  return false;
}
