/* Spells a case with the keys of the vocabulary. */
#include "suite/write.h"

#include "base/elements.h"
#include "base/keys.h"
#include "suite/vocabulary.h"

static void add_key(text *target, entry_key key) {
  text_format(target, "%s %s: ", key == KEY_BENCHMARK ? "  -" : "   ", entry_keys[key].key.name);
}

static void add_text(text *target, entry_key key, const char *string) {
  if (!string[0])
    return;
  add_key(target, key);
  if (strspn(string, "abcdefghijklmnopqrstuvwxyz0123456789-") == strlen(string) &&
      key != KEY_LABEL && key != KEY_BUILD_OPTIONS)
    text_add(target, string);
  else
    text_add_json(target, string);
  text_add(target, "\n");
}

static void add_setting(text *target, entry_key key, cls_value value, const char *unit) {
  const cls_key *facts = &entry_keys[key].key;
  cls_value usual = {0, NULL};
  if (facts->fallback && key_parse(facts, facts->fallback, &usual, &(failure){0}) &&
      (value.word ? usual.word == value.word : !usual.word && usual.number == value.number))
    return;
  add_key(target, key);
  key_add_value(target, value);
  text_format(target, "%s\n", unit);
}

static cls_value number(double value) {
  return (cls_value){value, NULL};
}

static cls_value word(const char *spelling) {
  return (cls_value){0, spelling};
}

static void add_map(text *target, entry_key key, const cls_key *keys, const cls_value *values,
                    uint32_t chosen) {
  bool is_open = false;
  for (size_t at = 0; at < keys_count(keys); at++) {
    if (!(chosen >> at & 1))
      continue;
    if (!is_open)
      add_key(target, key);
    text_format(target, "%s%s: ", is_open ? ", " : "{", keys[at].name);
    key_add_value(target, values[at]);
    is_open = true;
  }
  text_add(target, is_open ? "}\n" : "");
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
  add_setting(target, KEY_ROUNDS, number(settings->rounds), "");
  add_setting(target, KEY_TIMEOUT, number(settings->timeout), "s");
  if (settings->cooldown_seconds > 0)
    add_setting(target, KEY_COOLDOWN, number(settings->cooldown_seconds), "s");
  if (settings->cooldown_celsius > 0)
    add_setting(target, KEY_COOLDOWN, number(settings->cooldown_celsius), "C");
  const cls_value bounds[CLS_MAX_KEYS] = {[TOLERANCE_REL] = number(settings->tolerance.relative),
                                          [TOLERANCE_ABS] = number(settings->tolerance.absolute)};
  add_map(target, KEY_TOLERANCE, tolerance_keys, bounds,
          settings->tolerance.given ? UINT32_MAX : 0);
  add_setting(target, KEY_SEED, number((double)settings->seed), "");
  add_text(target, KEY_BUILD_OPTIONS, settings->build_options);
  add_text(target, KEY_LABEL, settings->label);
}

void suite_add_entry(text *target, const bench_case *item) {
  text size = {0};
  case_add_size(&size, item);
  add_text(target, KEY_BENCHMARK, item->benchmark->name);
  add_text(target, KEY_SIZES, text_string(&size));
  add_text(target, KEY_PRECISION, precision_name(item->precision));
  add_text(target, KEY_VARIANT, item->variant);
  add_text(target, KEY_MEMORY, mode_names[item->memory]);
  add_map(target, KEY_PARAMS, item->benchmark->params, item->params, UINT32_MAX);
  add_map(target, KEY_TUNING, item->benchmark->knobs, item->knobs, item->pinned_knobs);
  add_settings(target, &item->settings);
  text_free(&size);
}
