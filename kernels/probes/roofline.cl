/* Reads an array, reflects each element `steps` times, and writes it. */
#include "probes/probe.cl"

#define EACH_CHAIN UNROLLED for (int chain = 0; chain < CHAINS; chain++)
#define REFLECT_ALL(b) REFLECT(OPERATOR, values, CHAINS, a, b)

kernel void reflect(global const real *restrict x, global real *restrict y, uint steps, real a,
                    real b, real c) {
  for (uint tile = 0; tile < TILES; tile++) {
    const index_t first =
        (((index_t)get_group_id(0) * TILES + tile) * CHAINS * GROUP + get_local_id(0)) * WIDTH;
    REAL(WIDTH) values[CHAINS];
    EACH_CHAIN values[chain] = LOAD_ALIGNED(WIDTH, x + first, chain * GROUP * WIDTH);
    uint left = steps;
    ROLLED for (; left >= UNROLL; left -= UNROLL) {
      UNROLLED for (uint step = 0; step < UNROLL; step++) REFLECT_ALL(step % 2 ? c : b);
    }
    ROLLED for (; left >= 2; left -= 2) {
      REFLECT_ALL(b);
      REFLECT_ALL(c);
    }
    if (left)
      REFLECT_ALL(b);
    EACH_CHAIN STORE_OUTPUT(WIDTH, values[chain], y + first, chain * GROUP * WIDTH);
  }
}
