/* Builds strings, and escapes them for terminals and JSON. */
#include "base/text.h"

#include "base/heap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *text_string(const text *source) {
  return source->bytes ? source->bytes : "";
}

/* Lengthens the text, and returns where the new bytes go. */
static char *extend(text *target, size_t length) {
  size_t needed = target->length + length + 1;
  if (!target->bytes || needed > target->capacity) {
    target->capacity = needed + needed / 2 + 64;
    target->bytes = heap_resize(target->bytes, target->capacity, 1);
  }
  target->length += length;
  target->bytes[target->length] = '\0';
  return target->bytes + target->length - length;
}

void text_add_bytes(text *target, const void *bytes, size_t length) {
  if (length)
    memcpy(extend(target, length), bytes, length);
}

void text_add(text *target, const char *string) {
  text_add_bytes(target, string, strlen(string));
}

void text_format_list(text *target, const char *format, va_list arguments) {
  if (strcmp(format, "%s") == 0) { /* most cells of a large table; vsnprintf is slow to start */
    text_add(target, va_arg(arguments, const char *));
    return;
  }
  char small[256];
  va_list again;
  va_copy(again, arguments);
  int length = vsnprintf(small, sizeof small, format, arguments);
  if (length >= (int)sizeof small)
    vsnprintf(extend(target, (size_t)length), (size_t)length + 1, format, again);
  else if (length > 0)
    text_add_bytes(target, small, (size_t)length);
  va_end(again);
}

void text_format(text *target, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  text_format_list(target, format, arguments);
  va_end(arguments);
}

void text_separate(text *target, const char *separator) {
  if (target->length)
    text_add(target, separator);
}

/* Escapes the C0 and C1 controls (the latter are C2 80 to C2 9F in UTF-8) and `quoted`. */
static void add_escaped(text *target, const char *string, const char *quoted) {
  for (const unsigned char *at = (const unsigned char *)string; *at; at++) {
    size_t plain = 0;
    while (at[plain] >= 0x20 && at[plain] < 0x7f && at[plain] != '"' && at[plain] != '\\')
      plain++;
    text_add_bytes(target, at, plain);
    at += plain;
    if (!*at)
      break;
    if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] <= 0x9f)
      text_format(target, "\\u%04x", *++at);
    else if (*at == '\n')
      text_add(target, "\\n");
    else if (*at < 0x20 || *at == 0x7f)
      text_format(target, "\\u%04x", *at);
    else if (strchr(quoted, *at))
      text_format(target, "\\%c", *at);
    else
      text_add_bytes(target, at, 1);
  }
}

void text_add_printable(text *target, const char *string) {
  add_escaped(target, string, "");
}

void text_add_json(text *target, const char *string) {
  text_add(target, "\"");
  add_escaped(target, string, "\"\\");
  text_add(target, "\"");
}

void text_add_byte_count(text *target, uint64_t bytes) {
  static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  double amount = (double)bytes;
  size_t unit = 0;
  for (; amount >= 1024; unit++)
    amount /= 1024;
  text_format(target, "%.4g %s", amount, units[unit]);
}

void text_clear(text *target) {
  target->length = 0;
  if (target->bytes)
    target->bytes[0] = '\0';
}

void text_free(text *target) {
  free(target->bytes);
  *target = (text){0};
}
