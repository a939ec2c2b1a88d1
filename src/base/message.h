/* Messages between processes: numbers and strings, encoded alike on every processor. */
#ifndef BASE_MESSAGE_H
#define BASE_MESSAGE_H

#include "base/heap.h"
#include "base/names.h"

enum { NUMBER_BYTES = 8, LONGEST_MESSAGE = 1 << 30 };

void put_number(text *body, double number);
void put_count(text *body, size_t count);
void put_bytes(text *body, const void *bytes, size_t length);
void put_string(text *body, const char *string);
void put_strings(text *body, string_list strings);

/* Adds a whole message behind its length and its checksum. */
void put_frame(text *stream, const text *body);

/* Once it is damaged, a message gives only zeros and empty strings. */
typedef struct {
  const char *next;
  size_t left;
  bool is_damaged;
} message;

double take_number(message *source);

/* A whole number under `limit`. */
size_t take_index(message *source, size_t limit);

/* How many items follow: never more than the rest of the message has room for. */
size_t take_count(message *source);

/* These point into the message, and end with a zero byte. */
const char *take_bytes(message *source, size_t *length);
const char *take_string(message *source);

/* The strings are copies. */
string_list take_strings(message *source, arena *pool);

/* Takes the next frame's message. Returns false if the frame is damaged, as `stream` then is, or if
   it has not all arrived. */
bool take_frame(message *stream, message *taken);

#endif
