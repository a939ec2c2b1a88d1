/* Reads `defines`: macros whose values are expressions, or else text. */
#include "suite/kernel/spec_reader.h"

#include "base/keys.h"

#include <ctype.h>
#include <stdlib.h>

enum { MOST_DEFINES = 256 };

/* A number as C writes it, such as 2.0, 0.5f or 7u, would lose its type in an expression. */
static bool is_literal(const char *string) {
  const char *digits = string + strspn(string, "+-");
  char *end = NULL;
  return (isdigit((unsigned char)digits[0]) || digits[0] == '.') && strtod(digits, &end) >= 0 &&
         end != digits && !end[strspn(end, "fFhHuUlL")];
}

static bool has_exactly(const cls_key *keys, const char *name) {
  int at = keys_find(keys, name);
  return at >= 0 && strcmp(keys[at].name, name) == 0;
}

static bool read_define(spec_reader *self, const node *name, const node *value,
                        custom_define *result) {
  if (!node_expect_identifier(name, "defines", self->error))
    return false;
  if (has_exactly(self->kernel->params, name->text) || has_exactly(self->kernel->knobs, name->text))
    return node_fail(name, self->error, "%.100s is a macro already, from params or tuning",
                     name->text);
  *result = (custom_define){name->text, {.string = "1"}}; /* as with -DNAME */
  if (value->kind == NODE_EMPTY)
    return true;
  if (!node_expect(value, NODE_SCALAR, name->text, self->error))
    return false;
  const char *string = result->value.string = value->text;
  if (strpbrk(string, "\r\n") || (string[0] && string[strlen(string) - 1] == '\\'))
    return node_fail(value, self->error, "the text of a macro must be one whole line");
  return is_literal(string) || spec_try_formula(self, value, &result->value);
}

bool spec_read_defines(spec_reader *self) {
  const node *map = self->written[KEY_DEFINES];
  custom_kernel *kernel = self->kernel;
  if (!map)
    return true;
  if (!node_expect(map, NODE_MAP, "defines", self->error))
    return false;
  if (map->count > MOST_DEFINES)
    return node_fail(map, self->error, "defines is past the limit of %d names", MOST_DEFINES);
  kernel->defines = arena_allocate(self->pool, map->count, sizeof *kernel->defines);
  for (size_t pair = 0; pair < map->count; pair++)
    if (!read_define(self, map_key(map, pair), map_value(map, pair),
                     &kernel->defines[kernel->define_count++]))
      return false;
  return true;
}
