/* Factors lengths by trial division. */
#include "benchmarks/fourier/factors.h"

factor_list small_factors(uint64_t length) {
  factor_list factors = {0};
  for (uint64_t prime = 2; prime <= LARGEST_PRIME && length > 1; prime++)
    for (; length % prime == 0; length /= prime)
      factors.items[factors.count++] = prime;
  return factors;
}

uint64_t product_of(const factor_list *factors) {
  uint64_t product = 1;
  for (size_t at = 0; at < factors->count; at++)
    product *= factors->items[at];
  return product;
}

bool is_smooth(uint64_t length) {
  factor_list factors = small_factors(length);
  return product_of(&factors) == length;
}

uint64_t reverse_digits(uint64_t value, const factor_list *bases) {
  uint64_t reversed = 0;
  for (size_t at = 0; at < bases->count; at++) {
    reversed = reversed * bases->items[at] + value % bases->items[at];
    value /= bases->items[at];
  }
  return reversed;
}

/* A level of prime p takes about (p + 1) / 2 times the arithmetic of a level of 2. Loads, stores
   and the products with the chirp count as 8 of those. */
static uint64_t cost_of(uint64_t length) {
  factor_list factors = small_factors(length);
  uint64_t levels = 8;
  for (size_t at = 0; at < factors.count; at++)
    levels += (factors.items[at] + 1) / 2;
  return levels * length;
}

uint64_t padded_length(uint64_t length, uint64_t multiple) {
  enum { LARGEST_ODD_PART = 135 };
  uint64_t best = 0;
  for (uint64_t odd = 1; odd <= LARGEST_ODD_PART; odd += 2) {
    uint64_t padded = odd * multiple;
    while (padded < 2 * length - 1)
      padded *= 2;
    if (is_smooth(odd) && (!best || cost_of(padded) < cost_of(best)))
      best = padded;
  }
  return best;
}
