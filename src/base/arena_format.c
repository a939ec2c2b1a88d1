/* Formats a string into an arena. */
#include "base/arena_format.h"

const char *keep_text(text *words, arena *pool) {
  const char *copy = arena_copy(pool, text_string(words));
  text_free(words);
  return copy;
}

const char *arena_format(arena *pool, const char *format, ...) {
  text formatted = {0};
  va_list arguments;
  va_start(arguments, format);
  text_format_list(&formatted, format, arguments);
  va_end(arguments);
  return keep_text(&formatted, pool);
}
