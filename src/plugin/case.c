/* Formats the parts of a case as text, and gives access to its rule and knobs. */
#include "plugin/case.h"

#include "base/elements.h"
#include "base/keys.h"

#include <inttypes.h>
#include <math.h>

const char *const scope_names[3] = {"end-to-end", "kernel"};
const char *const cache_names[3] = {"warm", "cold"};
const char *const clock_names[4] = {"auto", "event", "host"};

case_scope usual_scope(const cls_benchmark *benchmark) {
  return benchmark->family == CLS_PROBE ? SCOPE_KERNEL : SCOPE_END_TO_END;
}

double case_deadline(const bench_case *item) {
  if (item->settings.deadline > 0)
    return item->settings.deadline;
  return item->rate > 0 ? item->in_flight / item->rate : NAN;
}

void case_add_size(text *target, const bench_case *item) {
  static const size_t ranks[] = {[CLS_SIZE_COUNT] = 1,
                                 [CLS_SIZE_BYTES] = 1,
                                 [CLS_SIZE_IMAGE] = 2,
                                 [CLS_SIZE_PRODUCT] = 3,
                                 [CLS_SIZE_NONE] = 0};
  if (item->foreign_size[0]) {
    text_add(target, item->foreign_size);
    return;
  }
  for (size_t axis = 0; axis < ranks[item->benchmark->size_kind]; axis++)
    text_format(target, "%s%" PRIu64, axis ? "x" : "", item->size[axis]);
}

void case_add_params(text *target, const bench_case *item) {
  const cls_key *keys = item->benchmark->params;
  uint32_t named = UINT32_MAX;
  if (item->stage_params)
    text_add(target, item->stage_params);
  for (size_t at = 0; at < keys_count(keys); at++)
    if (keys[at].rule == CLS_OMIT_DEFAULT && key_is_default(&keys[at], item->params[at]))
      named &= ~(UINT32_C(1) << at);
  keys_add_pairs(target, keys, item->params, named);
}

static bool has_params(const bench_case *item) {
  return item->stage_params || keys_count(item->benchmark->params);
}

void case_add_problem(text *target, const bench_case *item) {
  case_add_size(target, item);
  if (has_params(item))
    text_separate(target, " ");
  case_add_params(target, item);
}

cls_job case_job(const bench_case *item) {
  return (cls_job){.size = {item->size[0], item->size[1], item->size[2]},
                   .precision = item->precision,
                   .param_keys = item->benchmark->params,
                   .param_values = item->params,
                   .variant = item->variant};
}

static _Thread_local failure rule_error;

static void stop_rule(cls_job *job, bool is_skip, const char *format, va_list arguments) {
  (void)job, (void)is_skip;
  fail_with_list(&rule_error, format, arguments);
}

const char *case_broken_rule(const bench_case *item) {
  static const cls_api calls = {.stop = stop_rule};
  cls_job job = case_job(item);
  job.api = &calls;
  rule_error.failed = false;
  const char *rule = item->benchmark->broken_rule ? item->benchmark->broken_rule(&job) : NULL;
  return rule_error.failed ? rule_error.message : rule;
}

knob_set pins_of(const bench_case *item) {
  knob_set pins = {.known = item->pinned_knobs};
  memcpy(pins.values, item->knobs, sizeof pins.values);
  return pins;
}

void pin_knobs(bench_case *item, const knob_set *knobs) {
  memcpy(item->knobs, knobs->values, sizeof item->knobs);
  item->pinned_knobs = knobs->known;
}

void case_add_line(text *line, const bench_case *item) {
  const cls_benchmark *benchmark = item->benchmark;
  text_format(line, "%s %s %s", benchmark->name, item->variant, precision_name(item->precision));
  if (benchmark->size_kind != CLS_SIZE_NONE)
    text_add(line, " ");
  case_add_size(line, item);
  if (has_params(item))
    text_add(line, " ");
  case_add_params(line, item);
  text_format(line, " %s %s %s", mode_names[item->memory], scope_names[item->settings.scope],
              cache_names[item->settings.cache]);
  if (item->in_flight > 1)
    text_format(line, " in_flight=%u", item->in_flight);
  if (item->rate > 0)
    text_format(line, " rate=%g", item->rate);
  if (item->pinned_knobs) {
    text_add(line, " [");
    keys_add_pairs(line, benchmark->knobs, item->knobs, item->pinned_knobs);
    text_add(line, "]");
  }
  if (item->settings.label[0]) {
    text_add(line, " ");
    text_add_json(line, item->settings.label);
  }
  if (item->skip_reason[0]) {
    text_add(line, " # skipped: ");
    text_add_printable(line, item->skip_reason);
  }
}
