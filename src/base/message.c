/* A number is a little-endian double. Bytes come after their count, and before a zero byte. */
#include "base/message.h"

#include <math.h>
#include <string.h>

#include "base/random.h"

void put_number(text *body, double number) {
  char bytes[NUMBER_BYTES];
  uint64_t bits = 0;
  memcpy(&bits, &number, sizeof bits);
  for (size_t at = 0; at < NUMBER_BYTES; at++)
    bytes[at] = (char)(bits >> 8 * at);
  text_add_bytes(body, bytes, sizeof bytes);
}

void put_count(text *body, size_t count) {
  put_number(body, (double)count);
}

void put_bytes(text *body, const void *bytes, size_t length) {
  put_count(body, length);
  text_add_bytes(body, bytes, length);
  text_add_bytes(body, "", 1);
}

void put_string(text *body, const char *string) {
  put_bytes(body, string, strlen(string));
}

void put_strings(text *body, string_list strings) {
  put_count(body, strings.count);
  for (size_t at = 0; at < strings.count; at++)
    put_string(body, strings.items[at]);
}

static const char *advance(message *source, size_t length) {
  source->is_damaged |= length > source->left;
  if (source->is_damaged)
    return NULL;
  source->next += length;
  source->left -= length;
  return source->next - length;
}

double take_number(message *source) {
  const char *string = advance(source, NUMBER_BYTES);
  uint64_t bits = 0;
  for (size_t at = 0; string && at < NUMBER_BYTES; at++)
    bits |= (uint64_t)(unsigned char)string[at] << 8 * at;
  double number = 0;
  memcpy(&number, &bits, sizeof number);
  return number;
}

size_t take_index(message *source, size_t limit) {
  double number = take_number(source);
  source->is_damaged |= !(number >= 0 && number < (double)limit && number == floor(number));
  return source->is_damaged ? 0 : (size_t)number;
}

size_t take_count(message *source) {
  return take_index(source, source->left / NUMBER_BYTES);
}

const char *take_bytes(message *source, size_t *length) {
  *length = take_index(source, source->left);
  const char *bytes = advance(source, *length + 1);
  if (bytes && !bytes[*length])
    return bytes;
  source->is_damaged = true;
  *length = 0;
  return "";
}

const char *take_string(message *source) {
  return take_bytes(source, &(size_t){0});
}

string_list take_strings(message *source, arena *pool) {
  size_t count = take_count(source);
  const char **items = arena_allocate(pool, count, sizeof *items);
  for (size_t at = 0; at < count; at++)
    items[at] = arena_copy(pool, take_string(source));
  return (string_list){items, count};
}

/* A whole number that a double holds. */
static double checksum_of(const char *body, size_t length) {
  return (double)(hash_bytes(0, body, length) >> 11);
}

void put_frame(text *stream, const text *body) {
  put_count(stream, body->length);
  put_number(stream, checksum_of(text_string(body), body->length));
  text_add_bytes(stream, body->bytes, body->length);
}

bool take_frame(message *stream, message *taken) {
  message rest = *stream;
  if (rest.left < (size_t)2 * NUMBER_BYTES)
    return false;
  size_t length = take_index(&rest, LONGEST_MESSAGE);
  double checksum = take_number(&rest);
  if (length > rest.left)
    return false;
  *taken = (message){advance(&rest, length), length, false};
  stream->is_damaged = rest.is_damaged || checksum != checksum_of(taken->next, length);
  if (!stream->is_damaged)
    *stream = rest;
  return !stream->is_damaged;
}
