/* Writes or reads the fields of a message, with the same calls for both. */
#ifndef PROCESS_CODEC_H
#define PROCESS_CODEC_H

#include "base/failure.h"
#include "base/message.h"

/* Writes to `body` if that is set, and otherwise reads from `source`. Each code_ function takes a
   value, and returns it or the one that it read. */
typedef struct {
  text *body;
  message source;
} codec;

/* Marks a message that is being read as damaged, unless the condition holds. */
void codec_require(codec *self, bool holds);

double code_number(codec *self, double number);

/* A whole number under `limit`. */
size_t code_index(codec *self, size_t index, size_t limit);

/* The length of a list, which the rest of the message must have room for. */
size_t code_count(codec *self, size_t count, size_t item_bytes);

bool code_flag(codec *self, bool flag);

uint64_t code_bits(codec *self, uint64_t bits);

const char *code_string(codec *self, const char *string);

void code_chars(codec *self, char *chars, size_t capacity);

/* Reading adds to the text. */
void code_text(codec *self, text *string);

void code_error(codec *self, failure *error);

bool codec_is_whole(const codec *self);

#endif
