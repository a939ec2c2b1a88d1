/* The JSON Schema of `benchmark: kernel` entries, whose parameters and knobs may have any name. */
#include "suite/schema/kernel.h"

#include "custom/kernel.h"
#include "suite/schema/values.h"

/* Other YAML readers cut min(a, b) in two between braces, which leaves a key with no value. */
static void add_table(json *out, const char *name, const cls_key *keys, const char *const *kinds) {
  schema_begin_closed(out, name);
  for (size_t at = 0; keys[at].name; at++) {
    schema_begin_forms(out, keys[at].name, keys[at].help);
    if (keys[at].words)
      schema_add_words(out, keys[at].words);
    else
      schema_add_reference(out, NULL, kinds[at]);
    json_end(out, 2);
  }
  json_end(out, 1);
  json_raw(out, "patternProperties", "{\"[()]\": {\"type\": \"null\"}}");
  json_end(out, 1);
}

/* A list whose items are each a name, or else an object of the definition. */
static void add_list(json *out, const char *name, const char *kernel_spec) {
  json_format(out, name,
              "{\"type\": \"array\", \"items\": {\"if\": {\"type\": \"object\"}, \"then\": "
              "{\"$ref\": \"#/definitions/%s\"}, \"else\": {\"$ref\": \"#/definitions/text\"}}}",
              kernel_spec);
}

void schema_add_kernel_definitions(json *out) {
  static const char *const launch_kinds[LAUNCH_KEY_COUNT] = {
      "text", "arguments", "expressions", "expressions", "text", "expressions", "launches", "text"};
  json_raw(out, "expressions",
           "{\"type\": [\"string\", \"number\", \"array\"], \"items\": {\"$ref\": "
           "\"#/definitions/text\"}}");
  json_raw(out, "files",
           "{\"type\": [\"string\", \"number\", \"object\"], \"additionalProperties\": {\"$ref\": "
           "\"#/definitions/text\"}}");
  add_table(out, "work", work_keys, CLS_WORDS("text", "text", "text", "text"));
  add_table(out, "sampler", sampler_keys, CLS_WORDS("text", "text", "text"));
  json_raw(out, "macros",
           "{\"type\": \"object\", \"additionalProperties\": {\"$ref\": \"#/definitions/text\"}}");
  add_table(out, "argument", argument_keys,
            CLS_WORDS("text", "text", "text", "expressions", "expressions", "expressions", "text",
                      "expressions", "text", "text", "sampler", "arguments"));
  add_table(out, "launch", launch_keys, launch_kinds);
  add_table(out, "reference", reference_keys, launch_kinds);
  add_list(out, "arguments", "argument");
  add_list(out, "launches", "launch");
  const char *names[KEY_COUNT - KEY_STAGES + 1] = {0};
  for (entry_key key = KEY_STAGES; key < KEY_COUNT; key++)
    names[key - KEY_STAGES] = entry_keys[key].key.name;
  json_object(out, "built-in-key");
  json_object(out, "not");
  json_strings(out, "enum", names);
  json_end(out, 2);
}

void schema_add_kernel_key(json *out, entry_key key) {
  static const char *const kinds[KEY_COUNT] = {
      [KEY_INPUTS] = "files",        [KEY_SOURCE] = "expressions",  [KEY_DEFINES] = "macros",
      [KEY_REQUIRE] = "expressions", [KEY_ENTRY] = "text",          [KEY_ARGS] = "arguments",
      [KEY_GLOBAL] = "expressions",  [KEY_LOCAL] = "expressions",   [KEY_LAUNCHES] = "launches",
      [KEY_WORK] = "work",           [KEY_REFERENCE] = "reference", [KEY_EXPECTED] = "files"};
  schema_add_reference(out, NULL, kinds[key]);
  if (key == KEY_REFERENCE) {
    schema_add_reference(out, NULL, "text");
    schema_add_reference(out, NULL, "launches");
  }
}

void schema_add_kernel_branch(json *out) {
  const char *naming = entry_keys[KEY_BENCHMARK].key.name;
  json_object(out, "if");
  json_string(out, "type", "object");
  json_strings(out, "required", CLS_WORDS(naming));
  json_object(out, "properties");
  schema_add_any_case(out, naming, CLS_WORDS(kernel_benchmark.name));
  json_end(out, 2);
  schema_begin_closed(out, "then");
  for (entry_key key = 0; key < KEY_COUNT; key++) {
    const char *name = entry_keys[key].key.name;
    if (key == KEY_VARIANT)
      schema_add_reference(out, name, "text");
    else if (key_is_named(key))
      json_raw(out, name, "{\"type\": [\"object\", \"null\"]}");
    else if (key == KEY_EXCLUDE)
      json_raw(out, name, "{\"type\": [\"object\", \"array\", \"null\"]}");
    else if (key != KEY_STAGES)
      json_format(out, name, "{\"$ref\": \"#/definitions/keys/properties/%s\"}", name);
  }
  schema_add_reference(out, key_column_name(KEY_SIZES), "keys/properties/sizes");
  json_end(out, 2);
}
