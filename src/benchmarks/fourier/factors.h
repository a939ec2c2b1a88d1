/* The prime factors of lengths, which decide how they are transformed. */
#ifndef BENCHMARKS_FOURIER_FACTORS_H
#define BENCHMARKS_FOURIER_FACTORS_H

#include <clsuite.h>

/* A butterfly of p points takes about p multiply-adds for each. Up to LARGEST_PRIME that is less
   than Bluestein's algorithm takes, and the points fit a GPU's registers. */
enum { LARGEST_PRIME = 31, MOST_FACTORS = 32 };

typedef struct {
  uint64_t items[MOST_FACTORS];
  size_t count;
} factor_list;

/* The prime factors up to LARGEST_PRIME, from the smallest up, of a length below 2^33. */
factor_list small_factors(uint64_t length);

uint64_t product_of(const factor_list *factors);

/* Whether the length has no larger prime factor. */
bool is_smooth(uint64_t length);

static inline bool is_small_prime(uint64_t number) {
  return number <= LARGEST_PRIME && small_factors(number).count == 1;
}

static inline bool is_power_of_two(uint64_t number) {
  return number == cls_power_below(number);
}

/* log2 of a power of two. Of any other number, that of its largest such divisor. */
static inline unsigned bits_of(uint64_t power) {
  return (unsigned)__builtin_ctzll(power);
}

/* Takes the value's digits in these bases, lowest first, and gives them the opposite order. */
uint64_t reverse_digits(uint64_t value, const factor_list *bases);

/* Padded lines are usually a multiple of this long, so that they start on cache lines. */
enum { PADDING_MULTIPLE = 16 };

/* The length to which Bluestein's algorithm best pads this one: smooth, at least 2 length - 1, and
   a multiple of the given power of two. */
uint64_t padded_length(uint64_t length, uint64_t multiple);

#endif
