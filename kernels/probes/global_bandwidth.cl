/* Reads, writes and copies arrays of 32-bit words. As integers, they give exact results in any
   order. Each group takes one tile of common/tile_walk.cl.

   src/benchmarks/probes/global_bandwidth.c sets that file's -D names, and:

   -D name         Meaning                                  Values           Knob
   HAS_SUB_GROUPS  read_words sums with sub_groups.cl       Defined or not   sub_groups
   BYPASS_CACHE    Stores are non-temporal                  Defined or not   bypass */

/* The case says fp32, but `real` and `storage` must be int. */
#undef PRECISION_FP32
#define PRECISION_INT32
#include "common/types.cl"

#ifdef HAS_SUB_GROUPS
#include "probes/sub_groups.cl"
#else
#define SUB_GROUP (GROUP < 32 ? GROUP : 32)
#include "common/reduce.cl"
DEFINE_REDUCTION(group_sum, uint, ADD)
#endif

typedef WIDE(uint, WIDTH) words;

typedef enum { READ, WRITE, COPY, TRIAD } operation;

typedef struct {
  operation op;
  global const uint *x, *z;
  global int *y;
  uint factor;
  words vector_sum;
  uint tail_sum;
} walk;

#include "common/tile_walk.cl"

#define LANE_NUMBERS_1 0
#define LANE_NUMBERS_2 (uint2)(0, 1)
#define LANE_NUMBERS_4 (uint4)(0, 1, 2, 3)
#define LANE_NUMBERS_8 (uint8)(LANE_NUMBERS_4, LANE_NUMBERS_4 + 4)
#define LANE_NUMBERS_16 (uint16)(LANE_NUMBERS_8, LANE_NUMBERS_8 + 8)

INLINED words load_words(global const uint *from, size_t at) {
  return *(global const words *)(from + at);
}

INLINED void store_words(words value, global int *to, size_t at) {
  STORE_OUTPUT(WIDTH, WIDE(as_int, WIDTH)(value), to, at);
}

/* WRITE stores a hash of each position, since hardware could compress a constant or a ramp. */
INLINED void visit_vector(walk *state, size_t at) {
  if (state->op == READ) {
    state->vector_sum += load_words(state->x, at);
  } else if (state->op == WRITE) {
    const words product = state->factor * (uint)at + state->factor * JOIN(LANE_NUMBERS_, WIDTH);
    store_words(product ^ (product >> 15), state->y, at);
  } else if (state->op == COPY) {
    store_words(load_words(state->x, at), state->y, at);
  } else {
    store_words(load_words(state->x, at) + state->factor * load_words(state->z, at), state->y, at);
  }
}

INLINED void visit_element(walk *state, index_t at) {
  if (state->op == READ) {
    state->tail_sum += state->x[at];
  } else if (state->op == WRITE) {
    const uint product = state->factor * (uint)at;
    STORE_OUTPUT(1, as_int(product ^ (product >> 15)), state->y, at);
  } else if (state->op == COPY) {
    STORE_OUTPUT(1, as_int(state->x[at]), state->y, at);
  } else {
    STORE_OUTPUT(1, as_int(state->x[at] + state->factor * state->z[at]), state->y, at);
  }
}

/* Dimension 1 counts passes over x, and each pass has its own row of `sums`. */
kernel void read_words(global const uint *restrict x, global uint *restrict sums, index_t n) {
  local uint shared[GROUP];
  walk state = {.op = READ, .x = x};
  walk_tile_to_read(&state, own_tile(), n);
  const uint total = group_sum(state.tail_sum + FOLD(WIDTH, ADD, state.vector_sum), shared);
  if (get_local_id(0) == 0)
    sums[get_group_id(1) * get_num_groups(0) + get_group_id(0)] = total;
}

kernel void write_words(global int *restrict y, uint factor, index_t n) {
  walk state = {.op = WRITE, .y = y, .factor = factor};
  walk_tile(&state, own_tile(), n);
}

kernel void copy_words(global const uint *restrict x, global int *restrict y, index_t n) {
  walk state = {.op = COPY, .x = x, .y = y};
  walk_tile(&state, own_tile(), n);
}

kernel void triad(global const uint *restrict x, global const uint *restrict z,
                  global int *restrict y, uint factor, index_t n) {
  walk state = {.op = TRIAD, .x = x, .z = z, .y = y, .factor = factor};
  walk_tile(&state, own_tile(), n);
}
