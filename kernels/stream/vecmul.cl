/* c = a b, element by element. */
#include "common/stream.cl"

#define MULTIPLY(n, i) STORE_OUTPUT(n, LOAD_ALIGNED(n, a, i) * LOAD_ALIGNED(n, b, i), c, i)

kernel void vecmul(global const storage *restrict a, global const storage *restrict b,
                   global storage *restrict c, index_t n) {
  STREAM(n, MULTIPLY);
}
