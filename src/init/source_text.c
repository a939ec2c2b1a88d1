/* Searches OpenCL C as text. */
#include "init/source_text.h"

#include "base/arena_format.h"
#include "base/elements.h"
#include "base/names.h"

#include <clsuite.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FIELDS = 256 };

static bool is_in_word(char letter) {
  return isalnum((unsigned char)letter) || letter == '_';
}

static size_t word_length(const char *start) {
  size_t length = 0;
  while (is_in_word(start[length]))
    length++;
  return length;
}

/* The length of the space, comment or #line directive that starts here, or 0. */
static size_t gap_length(const char *at) {
  if (strncmp(at, "//", 2) == 0 || strncmp(at, "#line ", 6) == 0)
    return strcspn(at, "\n");
  if (strncmp(at, "/*", 2) != 0)
    return isspace((unsigned char)*at) ? 1 : 0;
  const char *end = strstr(at + 2, "*/");
  return end ? (size_t)(end + 2 - at) : strlen(at);
}

const char *source_compact(const char *source, arena *pool) {
  char *compact = arena_allocate(pool, strlen(source) + 1, 1), *end = compact;
  for (bool follows_gap = false; *source;) {
    size_t gap = gap_length(source);
    if (!gap && follows_gap && end > compact && is_in_word(end[-1]) && is_in_word(*source))
      *end++ = ' ';
    if (!gap)
      *end++ = *source;
    source += gap ? gap : 1;
    follows_gap = gap > 0;
  }
  return compact;
}

const char *source_find(const char *source, const char *start) {
  const char *found = strstr(source, start);
  while (found && found > source && is_in_word(found[-1]) && is_in_word(*start))
    found = strstr(found + 1, start);
  return found;
}

const char *source_body(const char *source, const char *entry, arena *pool) {
  const char *call = arena_format(pool, "%s(", entry), *at = source;
  while ((at = source_find(at, call)) != NULL && *(at += strcspn(at, "{;")) == ';') {
  }
  size_t length = 0;
  for (size_t depth = 0; at && at[length] && (depth || !length); length++) {
    depth += at[length] == '{';
    depth -= at[length] == '}';
  }
  return length ? arena_format(pool, "%.*s", (int)length, at) : source;
}

number_type number_type_named(const char *name, size_t length) {
  for (cls_type type = CLS_FP16; type <= CLS_UINT64; type++) {
    const char *base = type_name_in_kernels(type);
    size_t used = strlen(base);
    if (used > length || strncmp(name, base, used) != 0)
      continue;
    for (const char *const *lanes = CLS_WORDS("", "2", "3", "4", "8", "16"); *lanes; lanes++)
      if (used + strlen(*lanes) == length && strncmp(name + used, *lanes, length - used) == 0)
        return (number_type){type, **lanes ? strtoul(*lanes, NULL, 10) : 1};
  }
  return (number_type){0};
}

number_type source_cast_type(const char *body) {
  for (const char *end = body; (end = strstr(end, "*)")) != NULL; end++) {
    const char *start = end;
    while (start > body && is_in_word(start[-1]))
      start--;
    number_type type = number_type_named(start, (size_t)(end - start));
    if (type.element && cls_type_bytes(type.element) > 1)
      return type;
  }
  return (number_type){0};
}

/* What follows the opening brace of `struct TAG {` or `typedef struct {...} NAME;`, or NULL. */
static const char *find_struct(const char *source, const char *type, arena *pool) {
  const char *name = strncmp(type, "struct ", 7) == 0 ? type + 7 : type;
  int length = (int)word_length(name);
  const char *at = source_find(source, arena_format(pool, "struct %.*s{", length, name));
  if (at)
    return strchr(at, '{') + 1;
  at = source_find(source, arena_format(pool, "}%.*s;", length, name));
  while (at && at > source && at[-1] != '{')
    at--;
  return at;
}

/* Reads a type, and returns what follows it. */
static const char *read_type(const char *at, number_type *type, arena *pool) {
  bool is_unsigned = strncmp(at, "unsigned ", 9) == 0;
  at += is_unsigned ? 9 : 0;
  size_t length = word_length(at);
  const char *name = arena_format(pool, "%s%.*s", is_unsigned ? "u" : "", (int)length, at);
  *type = number_type_named(name, strlen(name));
  return at + length + (at[length] == ' ');
}

/* Reads NAME or NAME[LENGTH], and returns what follows it. */
static const char *read_declarator(const char *at, struct_field *field, arena *pool) {
  field->name = arena_format(pool, "%.*s", (int)word_length(at), at);
  at += word_length(at);
  if (*at != '[')
    return at;
  char *end = NULL;
  field->length = strtoul(at + 1, &end, 10);
  return *end == ']' ? end + 1 : at;
}

static uint64_t struct_bytes(field_list fields) {
  uint64_t end = 0, widest = 1;
  for (const struct_field *field = fields.items; field < fields.items + fields.count; field++) {
    uint64_t bytes =
        cls_type_bytes(field->type.element) * (field->type.lanes == 3 ? 4 : field->type.lanes);
    end = cls_round_up(end, bytes) + bytes * cls_max(1, field->length);
    widest = cls_max(widest, bytes);
  }
  return cls_round_up(end, widest);
}

field_list source_struct_fields(const char *source, const char *type, size_t bytes, arena *pool) {
  field_list fields = {arena_allocate(pool, MOST_FIELDS, sizeof *fields.items), 0};
  const char *at = find_struct(source, type, pool);
  number_type current = {0};
  for (; at && *at != '}' && fields.count < MOST_FIELDS; at++) {
    if (!fields.count || at[-1] == ';')
      at = read_type(at, &current, pool);
    struct_field *field = &fields.items[fields.count++];
    field->type = current;
    at = read_declarator(at, field, pool);
    if (!current.element || !name_is_identifier(field->name) || (*at != ',' && *at != ';'))
      return (field_list){0};
  }
  return at && *at == '}' && struct_bytes(fields) == bytes ? fields : (field_list){0};
}
