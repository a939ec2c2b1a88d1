/* A stage is an entry that names its benchmark, and has no key that concerns the whole chain. */
#include "suite/schema/chain.h"

#include "chain/chain.h"
#include "suite/keys.h"
#include "suite/schema/values.h"

static void add_key_names(json *out, bool (*has)(entry_key key)) {
  const char *names[KEY_COUNT + 2] = {key_column_name(KEY_SIZES)};
  size_t count = 1;
  for (entry_key key = 0; key < KEY_COUNT; key++)
    if (has(key))
      names[count++] = entry_keys[key].key.name;
  json_object(out, "propertyNames");
  json_strings(out, "enum", names);
  json_end(out, 1);
}

static bool key_suits_chain(entry_key key) {
  return key < KEY_SOURCE;
}

static void add_stages(json *out) {
  json_object(out, "stages");
  json_string(out, "type", "array");
  json_number(out, "minItems", 1);
  json_number(out, "maxItems", MAX_STAGES);
  json_object(out, "items");
  json_string(out, "type", "object");
  json_strings(out, "required", CLS_WORDS(entry_keys[KEY_BENCHMARK].key.name));
  add_key_names(out, key_suits_stage);
  schema_add_reference(out, "not", "chain/if");
  json_array(out, "allOf");
  schema_add_reference(out, NULL, "entry");
  json_end(out, 3);
}

void schema_add_chain_definitions(json *out) {
  const char *naming = entry_keys[KEY_BENCHMARK].key.name;
  add_stages(out);
  json_object(out, "chain");
  json_object(out, "if");
  json_string(out, "type", "object");
  json_strings(out, "required", CLS_WORDS(naming));
  json_object(out, "properties");
  schema_add_any_case(out, naming, CLS_WORDS(chain_benchmark.name));
  json_end(out, 2);
  json_object(out, "then");
  add_key_names(out, key_suits_chain);
  json_end(out, 2);
}
