/* Writes the JSON Schema of suites from the key tables and the registry. */
#include "base/keys.h"
#include "chain/chain.h"
#include "custom/kernel.h"
#include "suite/expand/select.h"
#include "suite/schema/chain.h"
#include "suite/schema/kernel.h"
#include "suite/schema/values.h"
#include "suite/suite.h"

#include <stdlib.h>

/* A part of the schema: the keys of one benchmark's entries, or with NULL of any entry. */
typedef struct {
  json *out;
  const registry *known;
  const cls_benchmark *benchmark;
  const char *kernel_spec;
} part;

static void add_offered(const part *here, entry_key key) {
  const char **names = offered_names(here->known, here->benchmark, key);
  schema_add_words(here->out, names);
  free(names);
}

static void add_sizes(const part *here) {
  cls_size_kind own = here->benchmark ? here->benchmark->size_kind : CLS_SIZE_COUNT;
  schema_add_size(here->out, CLS_SIZE_COUNT);
  for (cls_size_kind kind = CLS_SIZE_IMAGE; kind <= CLS_SIZE_PRODUCT; kind++)
    if (!here->benchmark || kind == own)
      schema_add_size(here->out, kind);
  schema_add_reference(here->out, NULL, "range");
}

static void add_axis(const part *here, entry_key key) {
  if (key == KEY_SIZES && here->benchmark && here->benchmark->size_kind == CLS_SIZE_NONE)
    return;
  if (key == KEY_SIZES)
    add_sizes(here);
  else if (key == KEY_VARIANT || here->benchmark)
    add_offered(here, key);
  else
    schema_add_value(here->out, &entry_keys[key].key);
  if (key == KEY_IN_FLIGHT || key == KEY_RATE)
    schema_add_reference(here->out, NULL, "range");
  if (key == KEY_MEMORY)
    schema_add_words(here->out, CLS_WORDS("all"));
  schema_add_list(here->out, here->kernel_spec, entry_keys[key].key.name);
}

static void add_named_axes(const part *here, entry_key key) {
  if (!here->benchmark) {
    json_raw(here->out, NULL, "{\"type\": \"object\"}");
    return;
  }
  schema_begin_closed(here->out, NULL);
  text path = {0}, help = {0};
  text_format(&path, "%s/properties/%s/anyOf/1", here->kernel_spec, entry_keys[key].key.name);
  const cls_key *keys = named_keys(here->benchmark, key);
  for (const cls_key *each = keys; each && each->name; each++) {
    text_clear(&help);
    key_add_help(&help, each);
    schema_begin_forms(here->out, each->name, text_string(&help));
    schema_add_value(here->out, each);
    if (each->kind != CLS_WORD)
      schema_add_reference(here->out, NULL, "range");
    schema_add_list(here->out, text_string(&path), each->name);
    json_end(here->out, 2);
  }
  text_free(&path);
  text_free(&help);
  json_end(here->out, 2);
}

static void add_bounds(json *out) {
  schema_begin_closed(out, NULL);
  for (const cls_key *each = tolerance_keys; each->name; each++) {
    schema_begin_forms(out, each->name, each->help);
    schema_add_value(out, each);
    json_end(out, 2);
  }
  json_end(out, 1);
  json_number(out, "minProperties", 1);
  json_end(out, 1);
}

static void add_one_or_many(json *out, const char *kernel_spec) {
  schema_add_reference(out, NULL, kernel_spec);
  json_object(out, NULL);
  json_string(out, "type", "array");
  schema_add_reference(out, "items", kernel_spec);
  json_end(out, 1);
}

static void add_key(const part *here, entry_key key) {
  const cls_key *facts = &entry_keys[key].key;
  key_form form = entry_keys[key].form;
  text help = {0};
  text_add(&help, facts->help);
  if (facts->fallback)
    text_format(&help, " (default: %s)", facts->fallback);
  schema_begin_forms(here->out, facts->name, here->benchmark ? NULL : text_string(&help));
  text_free(&help);
  if (form == FORM_BENCHMARK)
    add_offered(here, key);
  else if (form == FORM_AXIS)
    add_axis(here, key);
  else if (form == FORM_NAMED_AXES)
    add_named_axes(here, key);
  else if (form == FORM_TEXT)
    schema_add_reference(here->out, NULL, "text");
  else if (form == FORM_FILES || form == FORM_KERNEL_SPEC)
    schema_add_kernel_key(here->out, key);
  else if (form == FORM_STAGES)
    schema_add_reference(here->out, NULL, "stages");
  else if (form == FORM_EXCLUDE)
    add_one_or_many(here->out, "exclusion");
  else if (key == KEY_DEADLINE)
    schema_add_value_with_unit(here->out, facts);
  else
    schema_add_value(here->out, facts);
  if (form == FORM_TOLERANCE)
    add_bounds(here->out);
  if (form == FORM_COOLDOWN)
    schema_add_reference(here->out, NULL, "temperature");
  json_end(here->out, 2);
  if (key == KEY_SIZES)
    json_format(here->out, key_column_name(key), "{\"$ref\": \"#/definitions/%s/properties/%s\"}",
                here->kernel_spec, facts->name);
}

static void add_exclusion(json *out, const registry *known) {
  json_object(out, "exclusion");
  json_strings(out, "type", CLS_WORDS("object", "null"));
  json_object(out, "propertyNames");
  json_array(out, "anyOf");
  const char **names[] = {selectable_names(known, NULL), offered_names(known, NULL, KEY_TUNING)};
  for (size_t at = 0; at < CLS_LENGTH(names); at++) {
    json_object(out, NULL);
    json_strings(out, "enum", names[at]);
    json_end(out, 1);
    free(names[at]);
  }
  json_raw(out, NULL, "{\"pattern\": \"^(sizes$|params[.]|tuning[.])\"}");
  json_end(out, 3);
}

static void add_benchmark(json *out, const registry *known, const cls_benchmark *benchmark) {
  text kernel_spec = {0};
  text_format(&kernel_spec, "benchmarks/definitions/%s/then", benchmark->name);
  part here = {out, known, benchmark, text_string(&kernel_spec)};
  json_object(out, benchmark->name);
  json_string(out, "description", benchmark->summary);
  json_object(out, "if");
  json_strings(out, "required", CLS_WORDS(entry_keys[KEY_BENCHMARK].key.name));
  json_object(out, "properties");
  schema_add_any_case(out, entry_keys[KEY_BENCHMARK].key.name, CLS_WORDS(benchmark->name));
  json_end(out, 2);
  json_object(out, "then");
  schema_add_reference(out, "propertyNames", "built-in-key");
  json_object(out, "properties");
  for (entry_key key = KEY_SIZES; key <= KEY_TUNING; key++)
    if (key < KEY_MEMORY || key_is_named(key))
      add_key(&here, key);
  if (benchmark->family == CLS_TRANSFER) {
    json_object(out, entry_keys[KEY_SCOPE].key.name);
    schema_add_any_case(out, "not", CLS_WORDS(scope_names[SCOPE_KERNEL]));
    json_end(out, 1);
  }
  json_end(out, 3);
  text_free(&kernel_spec);
}

/* Whether its descriptor lists its sizes, parameters and knobs, and not its entry. */
static bool has_own_tables(const cls_benchmark *benchmark) {
  return !benchmark_is_custom(benchmark) && !benchmark_is_chain(benchmark);
}

static void add_entry_definitions(json *out, const registry *known) {
  schema_begin_closed(out, "keys");
  for (entry_key key = 0; key < KEY_COUNT; key++)
    add_key(&(part){out, known, NULL, "keys"}, key);
  json_end(out, 2);
  json_object(out, "benchmarks");
  json_object(out, "definitions");
  for (size_t at = 0; at < known->count; at++)
    if (has_own_tables(&known->benchmarks[at]))
      add_benchmark(out, known, &known->benchmarks[at]);
  json_end(out, 2);
  json_object(out, "entry");
  json_raw(out, "if", "{\"type\": \"null\"}");
  json_object(out, "else");
  schema_add_kernel_branch(out);
  json_object(out, "else");
  json_array(out, "allOf");
  schema_add_reference(out, NULL, "keys");
  schema_add_reference(out, NULL, "chain");
  for (size_t at = 0; at < known->count; at++)
    if (has_own_tables(&known->benchmarks[at]))
      json_format(out, NULL, "{\"$ref\": \"#/definitions/benchmarks/definitions/%s\"}",
                  known->benchmarks[at].name);
  json_end(out, 4);
}

/* With anyOf here, validators would blame the whole list for one wrong key. */
static void add_top_key(json *out, top_key key) {
  const char *kernel_spec = key == TOP_BENCHMARKS ? "entry" : key == TOP_DEFAULTS ? "keys" : "text";
  bool takes_list = key == TOP_BENCHMARKS || key == TOP_DEVICE || key == TOP_INCLUDE;
  json_object(out, top_keys[key].name);
  json_string(out, "description", top_keys[key].help);
  json_format(out, "if", "{\"type\": \"%s\"}", takes_list ? "array" : "null");
  if (takes_list)
    json_format(out, "then", "{\"items\": {\"$ref\": \"#/definitions/%s\"}}", kernel_spec);
  schema_add_reference(out, "else", kernel_spec);
  json_end(out, 1);
}

/* A suite holds or includes entries, and each names its benchmark unless the defaults do. */
static void add_requirements(json *out) {
  json_raw(out, "anyOf", "[{\"required\": [\"benchmarks\"]}, {\"required\": [\"include\"]}]");
  json_raw(out, "if",
           "{\"required\": [\"defaults\"], \"properties\": {\"defaults\": "
           "{\"type\": \"object\", \"required\": [\"benchmark\"]}}}");
  json_raw(out, "else",
           "{\"properties\": {\"benchmarks\": {\"required\": [\"benchmark\"], \"items\": "
           "{\"if\": {\"minProperties\": 1}, \"then\": {\"required\": [\"benchmark\"]}}}}}");
}

/* Defaults may name what any benchmark has, or anything where a kernel or a chain could inherit it.
 */
static void add_inherited_names(json *out, const registry *known) {
  static const char kernel[] = "{\"anyOf\": [{\"$ref\": \"#/definitions/entry/else/if\"}, "
                               "{\"$ref\": \"#/definitions/chain/if\"}]}";
  json_array(out, "allOf");
  json_object(out, NULL);
  json_format(
      out, "if",
      "{\"not\": {\"required\": [\"include\"]}, \"properties\": {\"defaults\": {\"not\": %s}, "
      "\"benchmarks\": {\"not\": {\"anyOf\": [%s, {\"type\": \"array\", \"contains\": %s}]}}}}",
      kernel, kernel, kernel);
  for (const char *const *name = CLS_WORDS("then", "properties", "defaults", "properties"); *name;
       name++)
    json_object(out, *name);
  for (entry_key key = KEY_PARAMS; key <= KEY_TUNING; key++) {
    const char **names = offered_names(known, NULL, key);
    json_object(out, entry_keys[key].key.name);
    json_raw(out, "additionalProperties", "false");
    json_object(out, "properties");
    for (const char **each = names; *each; each++)
      json_raw(out, *each, "{}");
    json_end(out, 2);
    free(names);
  }
  json_end(out, 6);
}

void suite_add_schema(text *target, const registry *known) {
  json out = {.target = target};
  json_begin_schema(&out, "A clsuite benchmark suite");
  json_string(&out, "type", "object");
  json_object(&out, "properties");
  for (top_key key = 0; key < TOP_COUNT; key++)
    add_top_key(&out, key);
  json_end(&out, 1);
  json_raw(&out, "patternProperties", "{\"^[xX]-\": {\"description\": \"Holds anchors\"}}");
  json_raw(&out, "additionalProperties", "false");
  add_requirements(&out);
  add_inherited_names(&out, known);
  json_object(&out, "definitions");
  json_raw(&out, "text", "{\"type\": [\"string\", \"number\", \"boolean\", \"null\"]}");
  schema_add_definitions(&out);
  schema_add_kernel_definitions(&out);
  schema_add_chain_definitions(&out);
  add_exclusion(&out, known);
  add_entry_definitions(&out, known);
  json_end(&out, 2);
}
