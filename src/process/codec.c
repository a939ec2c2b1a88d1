/* Checks each field as it is read. */
#include "process/codec.h"

#include "base/utf8.h"

#include <stdio.h>

void codec_require(codec *self, bool holds) {
  self->source.is_damaged |= !self->body && !holds;
}

double code_number(codec *self, double number) {
  if (!self->body)
    return take_number(&self->source);
  put_number(self->body, number);
  return number;
}

size_t code_index(codec *self, size_t index, size_t limit) {
  if (!self->body)
    return take_index(&self->source, limit);
  put_count(self->body, index);
  return index;
}

size_t code_count(codec *self, size_t count, size_t item_bytes) {
  return code_index(self, count, self->source.left / item_bytes + 1);
}

bool code_flag(codec *self, bool flag) {
  return code_index(self, flag, 2);
}

uint64_t code_bits(codec *self, uint64_t bits) {
  uint64_t all = 0;
  for (int shift = 0; shift < 64; shift += 16)
    all |= (uint64_t)code_index(self, bits >> shift & 0xffff, 0x10000) << shift;
  return all;
}

const char *code_string(codec *self, const char *string) {
  if (!self->body)
    return take_string(&self->source);
  put_string(self->body, string);
  return string;
}

void code_chars(codec *self, char *chars, size_t capacity) {
  const char *string = code_string(self, chars);
  if (!self->body) {
    snprintf(chars, capacity, "%s", string);
    utf8_repair(chars);
  }
}

void code_text(codec *self, text *string) {
  const char *coded = code_string(self, text_string(string));
  if (!self->body)
    text_add(string, coded);
}

void code_error(codec *self, failure *error) {
  error->failed = code_flag(self, error->failed);
  if (error->failed)
    code_chars(self, error->message, sizeof error->message);
}

bool codec_is_whole(const codec *self) {
  return !self->source.is_damaged && self->source.left == 0;
}
