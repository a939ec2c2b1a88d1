/* The fused cifar10 kernel for GPUs.

   Most of the work is the hidden layer. There a work-item sums a register block of NEURONS neurons
   by IMAGES images, a chunk of WIDTH features at a time. The TEAM work-items that share their
   images take neighbouring neurons, and read the same features. w1 is packed so that their loads
   coalesce:

       chunk 0 of neuron  | 0 | 1 | .. | TEAM - 1 | TEAM | TEAM + 1 | .. | 383 |   then chunk 1
       goes to work-item    0   1   ..   TEAM - 1    0        1       ..

   -D name  Meaning                                      Values                         Knob
   WIDTH    Features in a chunk                          4; 2 in fp64
   NEURONS  A work-item's neurons at a time              3, 6, 12                       neurons
   TEAM     Work-items that share images                 A power of two, up to GROUP
                                                         and to HIDDEN / NEURONS
   IMAGES   A team's images                              BATCH TEAM / GROUP, or 1
   AHEAD    Chunks of weights that are loaded ahead      A power of two, up to 16       depth
   SLICES   Work-items that share a class's sum          8, 16, 32

   cifar10_layers.cl has the network, and the other names. */
#include "network/cifar10_layers.cl"

typedef REAL(WIDTH) chunk;

#define CHUNKS (FEATURES / WIDTH) /* in a neuron's row of weights */

kernel void cifar10_pack(global const storage *w1, global storage *packed) {
  const uint neuron = get_global_id(0) / FEATURES, feature = get_global_id(0) % FEATURES;
  STORE(1, LOAD(1, w1, get_global_id(0)), packed,
        (feature / WIDTH * HIDDEN + neuron) * WIDTH + feature % WIDTH);
}

/* sum + dot(a, b), as one chain of multiply-adds. */
INLINED real add_products(real sum, chunk a, chunk b) {
  real left[WIDTH], right[WIDTH];
  SPREAD(WIDTH, a, left, 0), SPREAD(WIDTH, b, right, 0);
  UNROLLED for (int lane = 0; lane < WIDTH; lane++) {
    sum += left[lane] * right[lane];
  }
  return sum;
}

/* A ring of a work-item's next chunks of weights, not yet converted from halves. */
typedef struct {
  PACKED(WIDTH) chunks[AHEAD][NEURONS];
} weight_ring;

/* `own` is the first chunk of the work-item's first neuron. */
INLINED void load_chunk(weight_ring *ring, int slot, global const PACKED(WIDTH) * own, uint at) {
  UNROLLED for (int neuron = 0; neuron < NEURONS; neuron++) {
    ring->chunks[slot][neuron] = (own + at * HIDDEN)[neuron * TEAM];
  }
}

INLINED void fill_ring(weight_ring *ring, global const PACKED(WIDTH) * own) {
  UNROLLED for (int slot = 0; slot < AHEAD; slot++) {
    load_chunk(ring, slot, own, slot);
  }
}

/* One register block and its relu, from a filled ring. The pointers are to its first image. */
INLINED void hidden_block(weight_ring *ring, global const PACKED(WIDTH) * own,
                          local const chunk *features, local real *hidden) {
  real sums[IMAGES][NEURONS] = {{0}};
  ROLLED for (uint start = 0; start < CHUNKS; start += AHEAD) {
    UNROLLED for (int slot = 0; slot < AHEAD; slot++) {
      UNROLLED for (int image = 0; image < IMAGES; image++) {
        const chunk values = (features + start)[image * CHUNKS + slot];
        UNROLLED for (int neuron = 0; neuron < NEURONS; neuron++) {
          sums[image][neuron] =
              add_products(sums[image][neuron], UNPACK(WIDTH, ring->chunks[slot][neuron]), values);
        }
      }
      if (start + AHEAD < CHUNKS)
        load_chunk(ring, slot, own + start * HIDDEN, AHEAD + slot);
    }
  }
  UNROLLED for (int at = 0; at < IMAGES * NEURONS; at++) {
    hidden[at / NEURONS * HIDDEN + at % NEURONS * TEAM] = RELU(1, sums[at / NEURONS][at % NEURONS]);
  }
}

/* A team that is too small for all neurons takes them in several rounds. */
INLINED void hidden_layer(weight_ring *ring, global const PACKED(WIDTH) * own, uint first_image,
                          local const chunk *features, local real *hidden) {
  hidden += first_image * HIDDEN + (uint)get_local_id(0) % TEAM;
  ROLLED for (uint neuron = 0; neuron < HIDDEN; neuron += NEURONS * TEAM) {
    if (neuron > 0)
      fill_ring(ring, own + neuron);
    hidden_block(ring, own + neuron, features + first_image * CHUNKS, hidden + neuron);
  }
}

/* SLICES work-items split the dot products of a register block. */
INLINED void last_layer(local const chunk *hidden, global const storage *w2, local real *slices) {
  EACH(item, SLICES * BATCH / PAIR * 2) {
    const uint slice = item % SLICES, first = item / SLICES % (BATCH / PAIR) * PAIR;
    const uint label = item / (SLICES * BATCH / PAIR) * HALF_CLASSES;
    local const chunk *inputs = hidden + first * (HIDDEN / WIDTH) + slice;
    global const storage *rows = w2 + label * HIDDEN + slice * WIDTH;
    real sums[HALF_CLASSES][PAIR] = {{0}};
    _Pragma("unroll 6") for (int at = 0; at < HIDDEN / WIDTH; at += SLICES) {
      UNROLLED for (int row = 0; row < HALF_CLASSES; row++) {
        const chunk weights = LOAD_ALIGNED(WIDTH, rows, row * HIDDEN + at * WIDTH);
        UNROLLED for (int image = 0; image < PAIR; image++) {
          const chunk values = inputs[image * (HIDDEN / WIDTH) + at];
          sums[row][image] = add_products(sums[row][image], weights, values);
        }
      }
    }
    UNROLLED for (int at = 0; at < HALF_CLASSES * PAIR; at++) {
      slices[((label + at / PAIR) * BATCH + first + at % PAIR) * SLICES + slice] =
          sums[at / PAIR][at % PAIR];
    }
  }
}

/* Adds up the last layer's partial sums, and applies the relu. */
INLINED void reduce_scores(local const chunk *slices, local real *scores) {
  EACH(item, CLASSES * BATCH) {
    chunk sum = 0;
    UNROLLED for (int at = 0; at < SLICES / WIDTH; at++) {
      sum += slices[item * (SLICES / WIDTH) + at];
    }
    scores[item] = RELU(1, FOLD(WIDTH, ADD, sum));
  }
}

kernel FIXED_GROUP(GROUP, 1) void cifar10(global const storage *restrict x,
                                          global const storage *restrict h1,
                                          global const storage *restrict h2,
                                          global const PACKED(WIDTH) *restrict packed_w1,
                                          global const storage *restrict w2,
                                          global real *restrict y, index_t images) {
  /* `results` holds the planes, then the hidden layer, then the scores. `parts` holds the features,
     then the last layer's partial sums. */
  local chunk results[BATCH * HIDDEN / WIDTH], parts[BATCH * CLASSES * SLICES / WIDTH];
  const index_t first = get_group_id(0) * BATCH;
  const uint count = min(images - first, (index_t)BATCH);
  first_block(x + first * (SIDE * SIDE), count, h1, (local real *)results);

  /* The first weights arrive during the second convolution. */
  const uint first_image = (uint)get_local_id(0) / TEAM * IMAGES;
  const bool has_images = GROUP / TEAM <= BATCH || first_image < BATCH;
  global const PACKED(WIDTH) *own = packed_w1 + (uint)get_local_id(0) % TEAM;
  weight_ring ring;
  if (has_images)
    fill_ring(&ring, own);
  barrier(CLK_LOCAL_MEM_FENCE);
  second_block((local real *)results, count, h2, (local real *)parts);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (has_images)
    hidden_layer(&ring, own, first_image, parts, (local real *)results);
  barrier(CLK_LOCAL_MEM_FENCE);
  last_layer(results, w2, (local real *)parts);
  barrier(CLK_LOCAL_MEM_FENCE);
  reduce_scores(parts, (local real *)results);
  barrier(CLK_LOCAL_MEM_FENCE);
  classify((local real *)results, count, y + first * CLASSES);
}
