/* Places JSON's commas, brackets and indentation. */
#include "base/json.h"

#include "base/keys.h"

static void new_line(json *out) {
  text_format(out->target, "\n%*s", 2 * (int)out->closers.length, "");
}

static void begin_value(json *out, const char *name) {
  if (out->needs_comma)
    text_add(out->target, ",");
  if (out->closers.length)
    new_line(out);
  if (name) {
    text_add_json(out->target, name);
    text_add(out->target, ": ");
  }
  out->needs_comma = true;
}

static void open_with(json *out, const char *name, const char *opener, const char *closer) {
  json_raw(out, name, opener);
  text_add(&out->closers, closer);
  out->needs_comma = false;
}

void json_object(json *out, const char *name) {
  open_with(out, name, "{", "}");
}

void json_array(json *out, const char *name) {
  open_with(out, name, "[", "]");
}

void json_end(json *out, size_t count) {
  for (; count > 0; count--) {
    char closer = out->closers.bytes[--out->closers.length];
    if (out->needs_comma)
      new_line(out);
    text_add_bytes(out->target, &closer, 1);
    out->needs_comma = true;
  }
  if (out->closers.length == 0) {
    text_add(out->target, "\n");
    text_free(&out->closers);
  }
}

void json_string(json *out, const char *name, const char *value) {
  begin_value(out, name);
  text_add_json(out->target, value);
}

void json_number(json *out, const char *name, double value) {
  begin_value(out, name);
  key_add_value(out->target, (cls_value){value, NULL});
}

void json_raw(json *out, const char *name, const char *value) {
  begin_value(out, name);
  text_add(out->target, value);
}

void json_format(json *out, const char *name, const char *format, ...) {
  begin_value(out, name);
  va_list arguments;
  va_start(arguments, format);
  text_format_list(out->target, format, arguments);
  va_end(arguments);
}

void json_strings(json *out, const char *name, const char *const *values) {
  json_raw(out, name, "[");
  for (size_t at = 0; values[at]; at++) {
    text_add(out->target, at ? ", " : "");
    text_add_json(out->target, values[at]);
  }
  text_add(out->target, "]");
}

void json_begin_schema(json *out, const char *title) {
  json_object(out, NULL);
  json_string(out, "$schema", "http://json-schema.org/draft-07/schema#");
  json_string(out, "title", title);
}
