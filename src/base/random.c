/* Hashes bytes. */
#include "base/random.h"

#include <string.h>

enum { LANES = 4 };

/* Each step is a bijection of its lane, so a change to one word always changes the hash. */
static inline void absorb(uint64_t lanes[LANES], const void *block) {
  uint64_t words[LANES];
  memcpy(words, block, sizeof words);
#pragma GCC unroll 4
  for (size_t lane = 0; lane < LANES; lane++) {
    uint64_t mixed = (lanes[lane] ^ words[lane]) * 0x9fb21c651e98df25U;
    lanes[lane] = mixed ^ (mixed >> 29);
  }
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t length) {
  uint64_t lanes[LANES] = {1, 2, 3, 4};
  size_t whole = length - length % sizeof lanes;
  for (size_t at = 0; at < whole; at += sizeof lanes)
    absorb(lanes, (const char *)bytes + at);
  char tail[sizeof lanes] = {0};
  memcpy(tail, (const char *)bytes + whole, length - whole);
  absorb(lanes, tail);
  uint64_t hash = random_bits(seed, length);
  for (size_t lane = 0; lane < LANES; lane++)
    hash = random_bits(hash, lanes[lane]);
  return hash;
}

uint64_t hash_string(uint64_t seed, const char *string) {
  return hash_bytes(seed, string, strlen(string));
}
