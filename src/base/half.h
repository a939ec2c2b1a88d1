/* IEEE half floats on hosts that have no such type. */
#ifndef BASE_HALF_H
#define BASE_HALF_H

#include <math.h>
#include <stdint.h>
#include <string.h>

static inline double half_to_double(uint16_t half) {
  uint64_t exponent = (half >> 10) & 0x1fU;
  int fraction = half & 0x3ff;
  if (exponent == 0x1f)
    return fraction ? NAN : half >> 15 ? -INFINITY : INFINITY;
  /* A signed power of two: the weight of the fraction's last bit. */
  uint64_t bits = (uint64_t)(half >> 15) << 63 | ((exponent ? exponent : 1) + 1023 - 25) << 52;
  double step = 0;
  memcpy(&step, &bits, sizeof step);
  return step * (exponent ? fraction + 0x400 : fraction);
}

/* Rounds once, to nearest even. */
static inline uint16_t half_from_double(double value) {
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  uint64_t sign = (bits >> 48) & 0x8000U;
  double magnitude = fabs(value);
  if (!(magnitude < 65520))
    return (uint16_t)(sign | (isnan(value) ? 0x7e00U : 0x7c00U));
  if (magnitude < 0x1p-14)
    return (uint16_t)(sign | (uint64_t)lrint(magnitude * 0x1p24));
  bits &= ~(UINT64_C(1) << 63);
  bits += (UINT64_C(1) << 41) - 1 + ((bits >> 42) & 1);
  return (uint16_t)(sign | ((bits >> 42) - ((1023U - 15U) << 10)));
}

#endif
