/* Writes nodes in YAML's flow style. */
#include "suite/yaml/emit.h"

#include "base/paths.h"
#include "suite/keys.h"

#include <strings.h>

/* Whatever could be taken for YAML's own signs, or for no value at all, is quoted. */
void yaml_add_scalar(text *target, const char *string) {
  if (name_is_identifier(string) ? strcasecmp(string, "null") != 0
                                 : string[0] && !string[strspn(string, "0123456789")])
    text_add(target, string);
  else
    text_add_json(target, string);
}

void yaml_add_path(text *target, const char *path, const char *home) {
  text way = {0};
  text_add_path_from(&way, home, path);
  text_add_json(target, text_string(&way));
  text_free(&way);
}

void yaml_add_named_file(text *target, const node *named, const char *home) {
  arena pool = {0};
  yaml_add_path(target, path_beside(&pool, node_file(named), named->text), home);
  arena_free(&pool);
}

void yaml_add_node(text *target, const node *written, const char *home) {
  bool is_map = written->kind == NODE_MAP;
  if (!is_map && written->kind != NODE_LIST) {
    if (written->kind == NODE_SCALAR)
      yaml_add_scalar(target, written->text);
    return;
  }
  text_add(target, is_map ? "{" : "[");
  for (size_t at = 0; at < written->count; at++) {
    const node *value = is_map ? map_value(written, at) : &written->items[at];
    text_format(target, "%s%s%s", at ? ", " : "", is_map ? map_key(written, at)->text : "",
                is_map ? ": " : "");
    if (is_map && value == map_find(written, entry_keys[KEY_SOURCE].key.name))
      yaml_add_named_file(target, value, home);
    else
      yaml_add_node(target, value, home);
  }
  text_add(target, is_map ? "}" : "]");
}
