/* Compiles only where the device has arithmetic on halves. It is never run. */
#include "common/math_type.cl"

kernel void half_trial(global PACKED(2) * bits) {
  const MATH(2) pair = UNPACK_MATH(2, *bits);
  *bits = PACK_MATH(2, pair * pair + pair.x);
}
