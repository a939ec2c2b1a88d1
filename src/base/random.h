/* Seeded random numbers and hashing, the same on every platform. */
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/* Item `index` of a SplitMix64 stream. Any item can be had without those before it. */
static inline uint64_t random_bits(uint64_t stream, uint64_t index) {
  uint64_t bits = stream + (index + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31);
}

/* Uniform in [0, 1). */
static inline double random_unit(uint64_t stream, uint64_t index) {
  return (double)(int64_t)(random_bits(stream, index) >> 11) * 0x1p-53;
}

/* Tells accidental differences apart at the speed of memory; not for secrets. */
uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t length);
uint64_t hash_string(uint64_t seed, const char *string);

#endif
