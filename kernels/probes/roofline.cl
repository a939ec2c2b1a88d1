/* Reads an array, applies `steps` multiply-adds to each element, and writes the result. The steps
   are x = a x + b and x = a x + c in turn, which compute_reflection.cl explains.

   A group takes TILES consecutive tiles. In each, a work-item holds CHAINS vectors, GROUP apart.
   With GROUP 4 and CHAINS 2, the vectors of a tile go to work-items:

       0 1 2 3 0 1 2 3

   src/benchmarks/probes/roofline.c sets these, and makes the array a whole number of tiles:

   -D name       Meaning                                 Values                  Knob
   GROUP         Work-items in a group                   A power of two          group
   WIDTH         Elements in a vector                    1, 2, 4, 8, 16          width
   CHAINS        Vectors that advance independently      1 to 16                 chains
   TILES         Tiles for each group                    64 on a CPU, else 1     path
   UNROLL        Steps in the main loop's body           Even; 4 on a CPU, or 32 path
   BYPASS_CACHE  Stores are non-temporal                 Defined or not          bypass */
#include "common/types.cl"

typedef struct {
  REAL(WIDTH) x[CHAINS];
} chains;

INLINED void multiply_add(chains *values, real factor, real addend) {
  UNROLLED for (int chain = 0; chain < CHAINS; chain++) {
    values->x[chain] = values->x[chain] * factor + addend;
  }
}

kernel void reflect(global const real *restrict x, global real *restrict y, uint steps, real a,
                    real b, real c) {
  for (uint tile = 0; tile < TILES; tile++) {
    const index_t first =
        (((index_t)get_group_id(0) * TILES + tile) * CHAINS * GROUP + get_local_id(0)) * WIDTH;
    chains values;
    UNROLLED for (int chain = 0; chain < CHAINS; chain++) {
      values.x[chain] = LOAD_ALIGNED(WIDTH, x + first, chain * GROUP * WIDTH);
    }
    uint left = steps;
    ROLLED for (; left >= UNROLL; left -= UNROLL) {
      UNROLLED for (uint step = 0; step < UNROLL; step++) {
        multiply_add(&values, a, step % 2 ? c : b);
      }
    }
    ROLLED for (; left >= 2; left -= 2) {
      multiply_add(&values, a, b);
      multiply_add(&values, a, c);
    }
    if (left)
      multiply_add(&values, a, b);
    UNROLLED for (int chain = 0; chain < CHAINS; chain++) {
      STORE_OUTPUT(WIDTH, values.x[chain], y + first, chain * GROUP * WIDTH);
    }
  }
}
