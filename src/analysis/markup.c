/* Escapes text, so that a label never becomes markup. */
#include "analysis/markup.h"

#include "base/utf8.h"

#include <stdio.h>
#include <string.h>

/* XML has no way to write control characters, U+FFFE, U+FFFF or bytes that are not UTF-8. */
static bool is_unwritable(const char *at) {
  unsigned char first = (unsigned char)*at;
  return (first < ' ' && first != '\n' && first != '\t') || !utf8_length(at) ||
         (first == 0xef && at[1] == '\xbf' && (unsigned char)at[2] >= 0xbe);
}

void markup_add_text(text *target, const char *string) {
  const char *plain = string;
  for (size_t length = 0; *string; string += length) {
    length = utf8_length(string) ? utf8_length(string) : 1;
    bool is_special = strchr("&<>\"'", *string);
    if (!is_special && !is_unwritable(string))
      continue;
    text_add_bytes(target, plain, (size_t)(string - plain));
    text_format(target, "&#%d;", is_special ? *string : 0xfffd);
    plain = string + length;
  }
  text_add(target, plain);
}

void markup_format(text *target, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  for (const char *mark = strchr(format, '%'); mark; mark = strchr(format, '%')) {
    text_add_bytes(target, format, (size_t)(mark - format));
    format = mark + 2 + strcspn(mark + 1, "%sdufg");
    char conversion[16];
    snprintf(conversion, sizeof conversion, "%.*s", (int)(format - mark), mark);
    if (format[-1] == '%')
      text_add(target, "%");
    else if (format[-1] == 's')
      markup_add_text(target, va_arg(arguments, const char *));
    else if (format[-1] == 'd')
      text_format(target, "%d", va_arg(arguments, int));
    else if (format[-1] == 'u')
      text_format(target, "%zu", va_arg(arguments, size_t));
    else
      text_format(target, conversion, va_arg(arguments, double));
  }
  text_add(target, format);
  va_end(arguments);
}

void markdown_add_text(text *target, const char *string) {
  text printable = {0};
  text_add_printable(&printable, string);
  for (const char *at = text_string(&printable); *at; at++) {
    size_t plain = strcspn(at, "\\`*_[]<>|&~#!$@");
    text_add_bytes(target, at, plain);
    at += plain;
    if (!*at)
      break;
    text_format(target, "\\%c", *at);
  }
  text_free(&printable);
}
