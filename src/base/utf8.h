/* Telling UTF-8 from other bytes. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>

/* The length of the character at `string`, or 0 if RFC 3629 does not allow those bytes. */
static inline size_t utf8_length(const char *string) {
  const unsigned char *at = (const unsigned char *)string;
  if (at[0] < 0x80)
    return 1;
  size_t length = at[0] < 0xc2 || at[0] > 0xf4 ? 0 : at[0] < 0xe0 ? 2 : at[0] < 0xf0 ? 3 : 4;
  /* The second byte's range rules out overlong forms, surrogates and codes past U+10FFFF. */
  unsigned least = at[0] == 0xe0 ? 0xa0 : at[0] == 0xf0 ? 0x90 : 0x80;
  unsigned most = at[0] == 0xed ? 0x9f : at[0] == 0xf4 ? 0x8f : 0xbf;
  for (size_t next = 1; next < length; next++, least = 0x80, most = 0xbf)
    if (at[next] < least || at[next] > most)
      return 0;
  return length;
}

/* Replaces each byte that is no part of a character, as in a driver's text or a cut message. */
static inline void utf8_repair(char *string) {
  for (size_t length = 0; *string; string += length ? length : 1)
    if ((length = utf8_length(string)) == 0)
      *string = '?';
}

/* Whether it is UTF-8, not empty, and has no space or control character. */
static inline bool utf8_is_one_word(const char *string) {
  for (const char *at = string; *at; at += utf8_length(at))
    if ((unsigned char)*at <= ' ' || *at == 0x7f || utf8_length(at) == 0)
      return false;
  return string[0] != '\0';
}

#endif
