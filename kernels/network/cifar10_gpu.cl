/* The fused cifar10 kernel for GPUs.

   If each work-item read its own row of weights, the loads would not coalesce. So neighbouring
   work-items split a neuron's dot product, and add their partial sums in local memory. In the
   hidden layer, with SPLIT 4, a row of w1 goes to them in chunks of WIDTH:

       0 1 2 3 0 1 2 3 0 1 2 3 0 1 2 3

   The hidden layer runs in rounds of ROUND neurons. In each, a team computes WIDTH neurons for the
   whole batch. It has SPLIT work-items for every IMAGES images, and they keep their chunks of those
   images' features in registers for all rounds.

   -D name  Meaning                                          Values
   WIDTH    Elements in a chunk, of 16 bytes                 4; 2 in fp64
   SPLIT    Work-items that share a hidden neuron's sum      1, 2, 4, 8
   IMAGES   Images for each work-item in the hidden layer    A power of two up to BATCH
   ROUND    Hidden neurons in a round                        A power of two, WIDTH to 128;
                                                             at most WIDTH for each team
   SLICES   Work-items that share a class's sum              8, 16, 32
   PARTS    Local memory for an image's partial sums, in     The larger of SPLIT (ROUND + WIDTH)
            elements                                         and CLASSES x SLICES

   cifar10_layers.cl has the network, and the other names. */
#include "network/cifar10_layers.cl"

typedef REAL(WIDTH) chunk;

#define TEAM (SPLIT * BATCH / IMAGES)     /* work-items in a team */
#define CHUNKS (FEATURES / WIDTH / SPLIT) /* a work-item's chunks of a row */
#define PITCH (ROUND / WIDTH + 1)         /* of the partial sums; padded against bank conflicts */

/* sum + dot(a, b), as one chain of multiply-adds. */
INLINED real add_products(real sum, chunk a, chunk b) {
  real left[WIDTH], right[WIDTH];
  SPREAD(WIDTH, a, left, 0), SPREAD(WIDTH, b, right, 0);
  UNROLLED for (int lane = 0; lane < WIDTH; lane++) {
    sum += left[lane] * right[lane];
  }
  return sum;
}

/* Adds up a round's partial sums, and applies the relu. */
INLINED void reduce_round(local const chunk *parts, local chunk *hidden) {
  EACH(item, BATCH * ROUND / WIDTH) {
    const uint image = item / (ROUND / WIDTH), at = item % (ROUND / WIDTH);
    local const chunk *own = parts + image * SPLIT * PITCH + at;
    chunk sum = *own;
    UNROLLED for (int part = 1; part < SPLIT; part++) {
      sum += own[part * PITCH];
    }
    hidden[image * (HIDDEN / WIDTH) + at] = RELU(WIDTH, sum);
  }
}

/* A work-item's chunks of the rows of its team's WIDTH neurons, not yet converted from halves. */
typedef struct {
  PACKED(WIDTH) chunks[WIDTH * CHUNKS];
} round_weights;

INLINED void load_weights(round_weights *weights, global const storage *from) {
  UNROLLED for (int at = 0; at < WIDTH * CHUNKS; at++) {
    weights->chunks[at] = *(global const PACKED(WIDTH) *)(from + at * SPLIT * WIDTH);
  }
}

/* `shared` holds the features, which are ready after the first barrier here, and later the partial
   sums. A round's weights are prefetched as soon as the round before has freed their registers. */
INLINED void hidden_layer(local chunk *shared, global const storage *w1, local chunk *hidden) {
  const uint part = get_local_id(0) % SPLIT, first = get_local_id(0) % TEAM / SPLIT * IMAGES;
  const uint team = get_local_id(0) / TEAM;
  const bool has_neurons = GROUP / TEAM == ROUND / WIDTH || team < ROUND / WIDTH;
  w1 += (has_neurons ? team * WIDTH * FEATURES : 0) + part * WIDTH;
  round_weights weights;
  load_weights(&weights, w1);
  barrier(CLK_LOCAL_MEM_FENCE);
  chunk features[IMAGES][CHUNKS];
  UNROLLED for (int at = 0; at < IMAGES * CHUNKS; at++) {
    features[at / CHUNKS][at % CHUNKS] = (shared + first * CHUNKS * SPLIT + part)[at * SPLIT];
  }
  local chunk *own = shared + (first * SPLIT + part) * PITCH + team;
  ROLLED for (uint start = 0; start < HIDDEN; start += ROUND) {
    real sums[IMAGES * WIDTH] = {0};
    UNROLLED for (int at = 0; at < WIDTH * CHUNKS; at++) {
      const chunk weight = UNPACK(WIDTH, weights.chunks[at]);
      UNROLLED for (int image = 0; image < IMAGES; image++) {
        const int neuron = image * WIDTH + at / CHUNKS;
        sums[neuron] = add_products(sums[neuron], weight, features[image][at % CHUNKS]);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (int image = 0; image < IMAGES; image++) {
      if (has_neurons)
        own[image * SPLIT * PITCH] = GATHER(WIDTH, sums, image * WIDTH, 1);
    }
    if (start + ROUND < HIDDEN)
      load_weights(&weights, w1 + (start + ROUND) * FEATURES);
    barrier(CLK_LOCAL_MEM_FENCE);
    reduce_round(shared, hidden + start / WIDTH);
  }
}

/* In the last layer a work-item's register block is half of the classes by a PAIR of images, and
   SLICES work-items split its dot products. */
#define PAIR (BATCH > 1 ? 2 : 1)
#define HALF_CLASSES (CLASSES / 2)

INLINED void last_layer(local const chunk *hidden, global const storage *w2, local real *slices) {
  EACH(item, SLICES * BATCH / PAIR * 2) {
    const uint slice = item % SLICES, first = item / SLICES % (BATCH / PAIR) * PAIR;
    const uint label = item / (SLICES * BATCH / PAIR) * HALF_CLASSES;
    local const chunk *inputs = hidden + first * (HIDDEN / WIDTH) + slice;
    global const storage *rows = w2 + label * HIDDEN + slice * WIDTH;
    real sums[HALF_CLASSES][PAIR] = {{0}};
    _Pragma("unroll 3") for (int at = 0; at < HIDDEN / WIDTH; at += SLICES) {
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
                                          global const storage *restrict w1,
                                          global const storage *restrict w2,
                                          global real *restrict y, index_t images) {
  /* `results` holds the planes, then the hidden layer, then the scores. `parts` holds the features,
     then each dense layer's partial sums. */
  local chunk results[BATCH * HIDDEN / WIDTH], parts[BATCH * PARTS / WIDTH];
  const index_t first = get_group_id(0) * BATCH;
  const uint count = min(images - first, (index_t)BATCH);
  first_block(x + first * (SIDE * SIDE), count, h1, (local real *)results);
  barrier(CLK_LOCAL_MEM_FENCE);
  second_block((local real *)results, count, h2, (local real *)parts);
  hidden_layer(parts, w1, results);
  barrier(CLK_LOCAL_MEM_FENCE);
  last_layer(results, w2, (local real *)parts);
  barrier(CLK_LOCAL_MEM_FENCE);
  reduce_scores(parts, (local real *)results);
  barrier(CLK_LOCAL_MEM_FENCE);
  classify((local real *)results, count, y + first * CLASSES);
}
