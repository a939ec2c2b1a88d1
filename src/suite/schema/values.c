/* Writes the JSON Schema for the values of a key. A form is one alternative of an anyOf. */
#include "suite/schema/values.h"

#include "base/keys.h"
#include "suite/keys.h"

#include <ctype.h>

/* Other YAML readers take 1e-4 for a string, and people quote numbers, so strings count too. */
#define NUMBER "([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?"

static const char *const number_definitions[] = {[CLS_INTEGER] = "count",
                                                 [CLS_REAL] = "real",
                                                 [CLS_SECONDS] = "time",
                                                 [CLS_FRACTION] = "share",
                                                 [CLS_FREQUENCY] = "frequency"};

static const char *size_definition(cls_size_kind kind) {
  return kind == CLS_SIZE_IMAGE ? "two-extents" : "three-extents";
}

/* JSON Schema's patterns have no flag for letter case. */
static void add_alternatives(text *pattern, const char *const *words) {
  for (size_t word = 0; words[word]; word++) {
    text_add(pattern, word ? "|" : "(");
    for (const unsigned char *at = (const unsigned char *)words[word]; *at; at++)
      if (isalpha(*at))
        text_format(pattern, "[%c%c]", tolower(*at), toupper(*at));
      else
        text_format(pattern, "%s%c", strchr("\\^$.|?*+()[]{}", *at) ? "\\" : "", *at);
  }
  text_add(pattern, ")");
}

static void add_number_pattern(text *pattern, cls_key_kind kind) {
  const char *units[MAX_UNITS + 1];
  key_units(kind, units);
  text_add(pattern, NUMBER);
  if (units[0]) {
    text_add(pattern, " *");
    add_alternatives(pattern, units);
    text_add(pattern, "?");
  }
}

/* Anchors the pattern, and frees it. */
static void add_strings(json *out, const char *name, text *pattern) {
  text anchored = {0};
  text_format(&anchored, "^%s$", text_string(pattern));
  json_object(out, name);
  json_string(out, "type", "string");
  json_string(out, "pattern", text_string(&anchored));
  json_end(out, 1);
  text_free(&anchored);
  text_free(pattern);
}

static void add_range(json *out) {
  json_object(out, "range");
  json_string(out, "type", "object");
  json_object(out, "properties");
  for (size_t at = 0; at < RANGE_COUNT; at++)
    json_raw(out, range_names[at], "{\"type\": [\"number\", \"string\"]}");
  json_end(out, 1);
  json_raw(out, "additionalProperties", "false");
  json_strings(out, "required", CLS_WORDS(range_names[RANGE_FROM], range_names[RANGE_TO]));
  json_array(out, "oneOf");
  for (size_t at = RANGE_TIMES; at <= RANGE_PLUS; at++) {
    json_object(out, NULL);
    json_strings(out, "required", CLS_WORDS(range_names[at]));
    json_end(out, 1);
  }
  json_end(out, 2);
}

void schema_add_definitions(json *out) {
  text pattern = {0};
  for (cls_key_kind kind = CLS_INTEGER; kind <= CLS_FREQUENCY; kind++) {
    text_add(&pattern, "[-+]?");
    add_number_pattern(&pattern, kind);
    add_strings(out, number_definitions[kind], &pattern);
  }
  for (cls_size_kind kind = CLS_SIZE_IMAGE; kind <= CLS_SIZE_PRODUCT; kind++) {
    add_number_pattern(&pattern, CLS_INTEGER);
    text_add(&pattern, "( *(x|X|" TIMES_SIGN ") *");
    add_number_pattern(&pattern, CLS_INTEGER);
    text_format(&pattern, "){%d}", kind == CLS_SIZE_IMAGE ? 1 : 2);
    add_strings(out, size_definition(kind), &pattern);
  }
  text_add(&pattern, NUMBER " *(" DEGREE_SIGN ")?[cC]");
  add_strings(out, "temperature", &pattern);
  add_range(out);
}

void schema_add_reference(json *out, const char *name, const char *definition) {
  json_format(out, name, "{\"$ref\": \"#/definitions/%s\"}", definition);
}

void schema_add_any_case(json *out, const char *name, const char *const *words) {
  text pattern = {0};
  add_alternatives(&pattern, words);
  add_strings(out, name, &pattern);
}

void schema_begin_closed(json *out, const char *name) {
  json_object(out, name);
  json_string(out, "type", "object");
  json_raw(out, "additionalProperties", "false");
  json_object(out, "properties");
}

void schema_begin_forms(json *out, const char *name, const char *help) {
  json_object(out, name);
  if (help)
    json_string(out, "description", help);
  json_array(out, "anyOf");
  json_raw(out, NULL, "{\"type\": \"null\"}");
}

void schema_add_words(json *out, const char *const *words) {
  json_object(out, NULL);
  json_strings(out, "enum", words);
  json_end(out, 1);
  schema_add_any_case(out, NULL, words);
}

static void add_numbers(json *out, const cls_key *key) {
  json_object(out, NULL);
  json_string(out, "type", key->kind == CLS_INTEGER ? "integer" : "number");
  json_number(out, "minimum", key->minimum);
  json_number(out, "maximum", key->maximum);
  if (key->rule == CLS_ODD)
    json_raw(out, "not", "{\"multipleOf\": 2}");
  if (key->rule == CLS_POWER_OF_TWO) {
    text powers = {0};
    text_add(&powers, key->minimum > 0 ? "[1" : "[0, 1");
    for (uint64_t power = 2; power && (double)power <= key->maximum; power *= 2)
      text_format(&powers, ", %llu", (unsigned long long)power);
    text_add(&powers, "]");
    json_raw(out, "enum", text_string(&powers));
    text_free(&powers);
  }
  json_end(out, 1);
}

void schema_add_value(json *out, const cls_key *key) {
  if (key->words)
    schema_add_words(out, key->words);
  if (key->kind == CLS_WORD)
    return;
  add_numbers(out, key);
  if (key_is_switch(key))
    json_raw(out, NULL, "{\"type\": \"boolean\"}");
  schema_add_reference(out, NULL, number_definitions[key->kind]);
}

void schema_add_value_with_unit(json *out, const cls_key *key) {
  schema_add_words(out, key->words);
  text pattern = {0};
  text_add(&pattern, "(?=.*[a-zA-Z]$)[+]?");
  add_number_pattern(&pattern, key->kind);
  add_strings(out, NULL, &pattern);
}

void schema_add_size(json *out, cls_size_kind kind) {
  if (kind == CLS_SIZE_IMAGE || kind == CLS_SIZE_PRODUCT)
    schema_add_reference(out, NULL, size_definition(kind));
  else
    schema_add_value(out, &extent_key);
}

void schema_add_list(json *out, const char *definition, const char *name) {
  json_format(out, NULL,
              "{\"type\": \"array\", \"minItems\": 1, \"items\": {\"not\": {\"type\": \"array\"}, "
              "\"allOf\": [{\"$ref\": \"#/definitions/%s/properties/%s\"}]}}",
              definition, name);
}
