/* A string that grows. A zeroed one is empty. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <clsuite_types.h>
#include <stdarg.h>

typedef struct {
  char *bytes; /* NULL until something is added; read it through text_string */
  size_t length, capacity;
} text;

const char *text_string(const text *source);
void text_add_bytes(text *target, const void *bytes, size_t length);
void text_add(text *target, const char *string);
void text_format(text *target, const char *format, ...) CLS_PRINTF(2, 3);
void text_format_list(text *target, const char *format, va_list arguments) CLS_PRINTF(2, 0);

/* Adds the separator unless the text is empty. */
void text_separate(text *target, const char *separator);

/* Adds users' text with control characters escaped, so that it cannot send commands to a terminal.
 */
void text_add_printable(text *target, const char *string);

/* Adds a quoted JSON string, which is also a quoted YAML string. */
void text_add_json(text *target, const char *string);

/* Adds a byte count for people: 512 B, 1.5 GiB. */
void text_add_byte_count(text *target, uint64_t bytes);

void text_clear(text *target);
void text_free(text *target);

#endif
