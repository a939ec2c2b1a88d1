/* Writes nodes in YAML's flow style. */
#include "suite/yaml/emit.h"

#include "base/paths.h"
#include "suite/keys.h"

#include <strings.h>

/* JSON's strings are YAML's too, except for a few characters: YAML forbids U+FFFE and U+FFFF, and
   may take the others here for a line break or a byte order mark. */
void yaml_add_quoted(text *target, const char *string) {
  static const struct {
    const char *bytes, *escape;
  } special[] = {{"\xef\xbf\xbe", "\\ufffe"},
                 {"\xef\xbf\xbf", "\\uffff"},
                 {"\xef\xbb\xbf", "\\ufeff"},
                 {"\xe2\x80\xa8", "\\u2028"},
                 {"\xe2\x80\xa9", "\\u2029"}};
  text json = {0};
  text_add_json(&json, string);
  for (const char *at = text_string(&json); *at;) {
    size_t which = 0;
    while (which < CLS_LENGTH(special) && strncmp(at, special[which].bytes, 3) != 0)
      which++;
    if (which < CLS_LENGTH(special)) {
      text_add(target, special[which].escape);
      at += 3;
    } else {
      text_add_bytes(target, at++, 1);
    }
  }
  text_free(&json);
}

/* Whatever could be taken for YAML's own signs, or for no value at all, is quoted. */
void yaml_add_scalar(text *target, const char *string) {
  if (name_is_identifier(string) ? strcasecmp(string, "null") != 0
                                 : string[0] && !string[strspn(string, "0123456789")])
    text_add(target, string);
  else
    yaml_add_quoted(target, string);
}

void yaml_add_path(text *target, const char *path, const char *home) {
  text way = {0};
  text_add_path_from(&way, home, path);
  yaml_add_quoted(target, text_string(&way));
  text_free(&way);
}

void yaml_add_named_files(text *target, const node *named, const char *home) {
  arena pool = {0};
  text_add(target, named->kind == NODE_LIST ? "[" : "");
  for (size_t at = 0; at < node_length(named); at++) {
    const node *file = node_item(named, at);
    text_add(target, at ? ", " : "");
    yaml_add_path(target, path_beside(&pool, node_file(file), file->text), home);
  }
  text_add(target, named->kind == NODE_LIST ? "]" : "");
  arena_free(&pool);
}

/* `files` is the one value of a map that names files, or NULL. */
static void add_node(text *target, const node *written, const node *files, const char *home) {
  bool is_map = written->kind == NODE_MAP;
  if (!is_map && written->kind != NODE_LIST) {
    if (written->kind == NODE_SCALAR)
      yaml_add_scalar(target, written->text);
    return;
  }
  text_add(target, is_map ? "{" : "[");
  for (size_t at = 0; at < written->count; at++) {
    const node *value = is_map ? map_value(written, at) : &written->items[at];
    text_add(target, at ? ", " : "");
    if (is_map) {
      yaml_add_scalar(target, map_key(written, at)->text);
      text_add(target, ": ");
    }
    if (files && value == files)
      yaml_add_named_files(target, value, home);
    else
      yaml_add_node(target, value);
  }
  text_add(target, is_map ? "}" : "]");
}

void yaml_add_node(text *target, const node *written) {
  add_node(target, written, NULL, NULL);
}

void yaml_add_reference(text *target, const node *written, const char *home) {
  const char *key = entry_keys[KEY_SOURCE].key.name;
  add_node(target, written, written->kind == NODE_MAP ? map_find(written, key) : NULL, home);
}
