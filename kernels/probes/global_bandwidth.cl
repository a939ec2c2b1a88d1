/* Moves 32-bit words. As integers, they give exact results in any order. */
#undef PRECISION_FP32
#define PRECISION_INT32
#include "common/stream.cl"

#ifdef HAS_SUB_GROUPS
#include "probes/sub_groups.cl"
#else
#define SUB_GROUP (GROUP < 32 ? GROUP : 32)
#include "common/reduce.cl"
DEFINE_REDUCTION(group_sum, uint, ADD)
#endif

#define GET(n, p, i) (*(global const WIDE(uint, n) *)((p) + (i)))
#define PUT(n, words, p, i) STORE_OUTPUT(n, WIDE(as_int, n)(words), p, i)

#define SUM(n, i) BY_WIDTH(n, odd, wide) += GET(n, x, i)

/* The second dimension counts passes, each with sums of its own. */
kernel void read_words(global const uint *restrict x, global uint *restrict sums, index_t n) {
  local uint shared[GROUP];
  WIDE(uint, WIDTH) wide = 0;
  uint odd = 0;
  READ_TILE((index_t)get_group_id(0) * TILE, n, SUM);
  const uint total = group_sum(odd + FOLD(WIDTH, ADD, wide), shared);
  if (get_local_id(0) == 0)
    sums[get_group_id(1) * get_num_groups(0) + get_group_id(0)] = total;
}

#define LANES_1 0
#define LANES_2 (uint2)(0, 1)
#define LANES_4 (uint4)(0, 1, 2, 3)
#define LANES_8 (uint8)(LANES_4, LANES_4 + 4)
#define LANES_16 (uint16)(LANES_8, LANES_8 + 8)
#define PRODUCTS(n, i) (factor * (uint)(i) + factor * JOIN(LANES_, n))
#define FILL(n, i) PUT(n, PRODUCTS(n, i) ^ (PRODUCTS(n, i) >> 15), y, i)

/* Hashed positions: hardware would compress a constant or a ramp. */
kernel void write_words(global int *restrict y, uint factor, index_t n) {
  STREAM(n, FILL);
}

#define COPY(n, i) PUT(n, GET(n, x, i), y, i)

kernel void copy_words(global const uint *restrict x, global int *restrict y, index_t n) {
  STREAM(n, COPY);
}

#define TRIAD(n, i) PUT(n, GET(n, x, i) + factor * GET(n, z, i), y, i)

kernel void triad(global const uint *restrict x, global const uint *restrict z,
                  global int *restrict y, uint factor, index_t n) {
  STREAM(n, TRIAD);
}
