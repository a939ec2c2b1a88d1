/* The cell holds the pairs sorted, with spaces between them. */
#include "run/tags.h"

#include "base/utf8.h"

#include <string.h>

const char *tags_read(string_list arguments, arena *pool, failure *error) {
  const char **sorted = arena_allocate(pool, arguments.count, sizeof *sorted);
  for (size_t at = 0; at < arguments.count; at++)
    sorted[at] = arguments.items[at];
  string_list_sort((string_list){sorted, arguments.count});
  text cell = {0};
  for (size_t at = 0; at < arguments.count && !error->failed; at++) {
    const char *tag = sorted[at];
    size_t name_length = strcspn(tag, "=");
    if (!utf8_is_one_word(tag) || name_length == 0 || !tag[name_length])
      fail(error, "--tag takes NAME=VALUE with no spaces, not '%s'", tag);
    else if (at > 0 && strncmp(tag, sorted[at - 1], name_length + 1) == 0)
      fail(error, "--tag gives %.*s twice", (int)name_length, tag);
    text_separate(&cell, " ");
    text_add(&cell, tag);
  }
  const char *kept = error->failed ? NULL : arena_copy(pool, text_string(&cell));
  text_free(&cell);
  return kept;
}
