/* Makes inputs that are signed, incompressible and the same everywhere. */
#include "verify/generate.h"

#include "base/elements.h"
#include "base/random.h"

#include <math.h>
#include <string.h>

void generate_uniform(cls_type type, uint64_t stream, double low, double high, uint64_t first,
                      size_t count, double *values) {
  bool is_float = cls_is_float(type);
  if (low == 0 && high == 0) {
    double span = ldexp(1, (int)cls_type_bytes(type) * 8);
    low = is_float ? -1 : type_is_unsigned(type) ? 0 : -span / 2;
    high = is_float ? 1 : low + span - 1;
  }
  double width = is_float ? high - low : high - low + 1;
  for (size_t at = 0; at < count; at++) {
    double offset = width * random_unit(stream, first + at);
    values[at] = low + (is_float ? offset : floor(offset));
  }
}

void generate_signs(uint64_t stream, double density, uint64_t first, size_t count, double *values) {
  int64_t threshold = (int64_t)(density * 0x1p32);
  for (size_t at = 0; at < count; at++) {
    uint64_t bits = random_bits(stream, first + at);
    values[at] = ((int64_t)(bits >> 32) < threshold) * (2 * (int)(bits & 1) - 1);
  }
}

double exact_density(cls_type type, uint64_t terms) {
  /* The sum's deviation is density x sqrt(terms), and eight of those are never reached. */
  double largest = cls_is_float(type) ? 1 / cls_roundoff(type) : INFINITY;
  return terms ? fmin(1, largest / 8 / sqrt((double)terms)) : 1;
}

void generate_bytes(uint64_t stream, void *array, size_t bytes) {
  size_t words = bytes / sizeof(uint64_t);
  for (size_t at = 0; at < words; at++)
    ((uint64_t *)array)[at] = random_bits(stream, at);
  uint64_t last = random_bits(stream, words);
  memcpy((uint64_t *)array + words, &last, bytes % sizeof last);
}

/* Poison repeats a 16-bit word from 0x7ff1 to 0x7ffd, with either sign. All exponent bits are set
   in a half, a float and a double, and the NaN that hardware makes, 0x7fff, is left out. */
enum { FIRST_WORD = 0x7ff1, WORD_COUNT = 13, SIGN_BIT = 0x8000 };

static uint16_t poison_word(unsigned pattern) {
  return (uint16_t)(pattern % 2 * SIGN_BIT + FIRST_WORD + pattern % WORD_COUNT);
}

void poison(void *memory, size_t bytes, unsigned pattern) {
  uint16_t block[2048];
  size_t filled = bytes < sizeof block ? (bytes + 1) / 2 : CLS_LENGTH(block);
  for (size_t at = 0; at < filled; at++)
    block[at] = poison_word(pattern);
  for (size_t at = 0; at < bytes; at += sizeof block)
    memcpy((char *)memory + at, block, bytes - at < sizeof block ? bytes - at : sizeof block);
}

bool holds_poison(cls_type type, const void *array, size_t index, unsigned pattern) {
  uint16_t word = poison_word(pattern), words[4] = {word, word, word, word};
  size_t width = cls_type_bytes(type), offset = index * width;
  return memcmp((const char *)array + offset, (const char *)words + offset % 2, width) == 0;
}

/* Arithmetic on a NaN may change its sign and quiet bit, but keeps the low bits. */
bool is_poisoned_nan(cls_type type, const void *array, size_t index) {
  if (!cls_is_float(type))
    return false;
  uint16_t low = 0;
  memcpy(&low, (const char *)array + index * cls_type_bytes(type), sizeof low);
  low &= SIGN_BIT - 1;
  if (low < FIRST_WORD || low >= FIRST_WORD + WORD_COUNT)
    return false;
  double value = 0;
  elements_load(type, array, index, 1, &value);
  return isnan(value);
}
