/* The source is read as a series of definitions, with every branch of an #if taken. A definition
   that mentions a marked name is marked itself, until no more are. */
#include "custom/reach.h"

#include "base/random.h"

#include <ctype.h>
#include <string.h>

enum { MOST_MARKS = 256, MOST_PASSES = 8 };

/* Names are kept as hashes. */
typedef struct {
  uint64_t marks[MOST_MARKS], entry;
  size_t mark_count;
  bool defines_entry;
} search;

typedef struct {
  uint64_t name, last_word;
  unsigned depth; /* of braces and parentheses */
  bool is_past_name, mentions_mark;
} definition;

static bool is_marked(const search *self, uint64_t name) {
  for (size_t at = 0; at < self->mark_count; at++)
    if (self->marks[at] == name)
      return true;
  return false;
}

static void finish(search *self, definition *read) {
  if (read->name && read->mentions_mark && self->mark_count < MOST_MARKS &&
      !is_marked(self, read->name))
    self->marks[self->mark_count++] = read->name;
  self->defines_entry |= read->name == self->entry;
  *read = (definition){0};
}

/* The length of the word, comment, continued line end or other character that starts the text. */
static size_t token_length(const char *at) {
  size_t length = 0;
  while (isalnum((unsigned char)at[length]) || at[length] == '_')
    length++;
  if (length)
    return length;
  if (strncmp(at, "/*", 2) == 0) {
    const char *end = strstr(at + 2, "*/");
    return end ? (size_t)(end + 2 - at) : strlen(at);
  }
  if (at[0] == '\\' && at[1])
    return strncmp(at, "\\\r\n", 3) == 0 ? 3 : 2;
  return strncmp(at, "//", 2) == 0 ? strcspn(at, "\n") : 1;
}

static bool take_word(const search *self, definition *read, const char *at) {
  if (!isalpha((unsigned char)*at) && *at != '_')
    return false;
  read->last_word = hash_bytes(0, at, token_length(at));
  read->mentions_mark |= is_marked(self, read->last_word);
  return true;
}

/* Returns the directive's end. */
static const char *read_directive(search *self, const char *at) {
  definition macro = {0};
  for (uint64_t define = hash_bytes(0, "define", 6); *at && *at != '\n'; at += token_length(at)) {
    bool follows_define = macro.last_word == define;
    if (take_word(self, &macro, at) && follows_define)
      macro.name = macro.last_word;
  }
  finish(self, &macro);
  return at;
}

/* A constant's name comes before its `=`, and a function's before its parameters. */
static void take_sign(search *self, definition *read, char sign) {
  if (read->depth == 0 && !read->is_past_name && (sign == '=' || sign == '('))
    read->name = read->last_word;
  read->is_past_name |= read->depth == 0 && sign == '=';
  read->depth += sign == '(' || sign == '{';
  read->depth -= (sign == ')' || sign == '}') && read->depth;
  if (read->depth == 0 && (sign == ';' || sign == '}'))
    finish(self, read);
}

static void mark_definitions(search *self, const char *at) {
  definition read = {0};
  while (*at) {
    if (*at == '#') {
      at = read_directive(self, at);
      continue;
    }
    if (!take_word(self, &read, at))
      take_sign(self, &read, *at);
    at += token_length(at);
  }
}

bool kernel_reaches(const char *source, const char *entry, const char *name) {
  if (!strstr(source, name))
    return false;
  search self = {
      {hash_bytes(0, name, strlen(name))}, hash_bytes(0, entry, strlen(entry)), 1, false};
  for (size_t pass = 0; pass < MOST_PASSES && self.mark_count < MOST_MARKS; pass++) {
    size_t before = self.mark_count;
    mark_definitions(&self, source);
    if (self.mark_count == before)
      return !self.defines_entry || is_marked(&self, self.entry);
  }
  return true;
}
