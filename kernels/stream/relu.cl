/* y = max(x, 0). */
#include "common/stream.cl"

#define RECTIFY(n, i) STORE_OUTPUT(n, max(LOAD_ALIGNED(n, x, i), (real)0), y, i)

kernel void relu(global const storage *restrict x, global storage *restrict y, index_t n) {
  STREAM(n, RECTIFY);
}
