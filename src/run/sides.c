/* Gathers the variables that are given under each name. */
#include "run/sides.h"

#include "base/random.h"
#include "base/utf8.h"

#include <stdlib.h>

static char *copy_up_to(const char *string, const char *separator, arena *pool) {
  char *copy = arena_copy(pool, string);
  copy[strcspn(copy, separator)] = '\0';
  return copy;
}

const char *side_variable(const run_side *side, const char *name) {
  size_t length = strlen(name);
  for (size_t at = 0; at < side->environment.count; at++) {
    const char *setting = side->environment.items[at];
    if (strncmp(setting, name, length) == 0 && setting[length] == '=')
      return setting + length + 1;
  }
  return NULL;
}

/* NULL if it is new, and there is no room for it. */
static run_side *side_named(side_list *sides, const char *name) {
  for (run_side *each = sides->items; each < sides->items + sides->count; each++)
    if (strcmp(each->name, name) == 0)
      return each;
  if (sides->count == MOST_SIDES)
    return NULL;
  sides->items[sides->count] = (run_side){name, .index = sides->count};
  return &sides->items[sides->count++];
}

static bool read_side(side_list *sides, const char *argument, failure *error) {
  const char *name = copy_up_to(argument, ":", &sides->pool), *colon = strchr(argument, ':');
  const char *variable = colon ? copy_up_to(colon + 1, "=", &sides->pool) : NULL;
  if (!utf8_is_one_word(name) || strchr(name, '=') ||
      (colon && (!name_is_identifier(variable) || !strchr(colon, '='))))
    return fail(error,
                "--side takes NAME or NAME:VARIABLE=VALUE, with no space in the name, not '%s'",
                argument);
  run_side *side = side_named(sides, name);
  if (!side)
    return fail(error, "a run can have at most %d sides", MOST_SIDES);
  if (colon && side_variable(side, variable))
    return fail(error, "--side sets %s twice for %s", variable, name);
  if (colon)
    *APPEND(side->environment.items, side->environment.count) = colon + 1;
  return true;
}

bool sides_read(side_list *sides, string_list arguments, failure *error) {
  *sides = (side_list){0};
  if (!arguments.count)
    side_named(sides, "");
  for (size_t at = 0; at < arguments.count && read_side(sides, arguments.items[at], error); at++) {
  }
  return !error->failed;
}

uint64_t side_hash(const run_side *side) {
  uint64_t hash = side->name[0] ? hash_string(0, side->name) : 0;
  for (size_t at = 0; at < side->environment.count; at++)
    hash += hash_string(1, side->environment.items[at]); /* in any order */
  return hash;
}

void sides_free(side_list *sides) {
  for (size_t at = 0; at < sides->count; at++)
    free(sides->items[at].environment.items);
  arena_free(&sides->pool);
}
