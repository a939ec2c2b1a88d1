/* Formats a string into an arena. */
#include "base/arena_format.h"

#include "base/text.h"

const char *arena_format(arena *pool, const char *format, ...) {
  text formatted = {0};
  va_list arguments;
  va_start(arguments, format);
  text_format_list(&formatted, format, arguments);
  va_end(arguments);
  const char *copy = arena_copy(pool, text_string(&formatted));
  text_free(&formatted);
  return copy;
}
