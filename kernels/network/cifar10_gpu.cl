/* The network on a GPU. A work-item with a row of weights to itself would cost the cache a look-up
   for every load, so neighbours share a row, and their parts of its sum meet in local memory. */
#define FEATURE(image, at) ((image)*FEATURES + (at))
#define LANES 1
#define KEPT(x) RESPOND(POOLED, x)
#include "network/cifar10_layers.cl"

typedef REAL(WIDTH) chunk;

/* The hidden layer takes ROUND neurons at a time. SPLIT work-items share each neuron's sum, and
   each keeps its part of the features of IMAGES images in registers. */
#define TEAM (SPLIT * BATCH / IMAGES)
#define CHUNKS (FEATURES / WIDTH / SPLIT)
#define PITCH (ROUND / WIDTH + 1) /* odd, so that the parts fall in different banks */

#define ADD_PRODUCTS(sum, a, b)                                                                    \
  do {                                                                                             \
    real left[WIDTH], right[WIDTH];                                                                \
    SPREAD(WIDTH, a, left, 0), SPREAD(WIDTH, b, right, 0);                                         \
    UNROLLED for (int lane = 0; lane < WIDTH; lane++) {                                            \
      sum += left[lane] * right[lane];                                                             \
    }                                                                                              \
  } while (0)

INLINED void gather_round(local const chunk *parts, local chunk *hidden) {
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

/* A team has WIDTH neurons in each round. Their weights are asked for as soon as the round
   before has freed its registers. */
#define FETCH_WEIGHTS(from)                                                                        \
  UNROLLED for (int at = 0; at < WIDTH * CHUNKS; at++) {                                           \
    weights[at] = *(global const PACKED(WIDTH) *)((from) + at * SPLIT * WIDTH);                    \
  }

/* `shared` holds the features, once past a barrier, and then the parts of sums. */
INLINED void hidden_layer(local chunk *shared, global const storage *w1, local chunk *hidden) {
  const uint part = get_local_id(0) % SPLIT, first = get_local_id(0) % TEAM / SPLIT * IMAGES;
  const uint team = get_local_id(0) / TEAM;
  const bool is_needed = GROUP / TEAM == ROUND / WIDTH || team < ROUND / WIDTH;
  w1 += (is_needed ? team * WIDTH * FEATURES : 0) + part * WIDTH;
  PACKED(WIDTH) weights[WIDTH * CHUNKS];
  FETCH_WEIGHTS(w1)
  barrier(CLK_LOCAL_MEM_FENCE);
  chunk features[IMAGES][CHUNKS];
  UNROLLED for (int at = 0; at < IMAGES * CHUNKS; at++) {
    features[at / CHUNKS][at % CHUNKS] = (shared + first * CHUNKS * SPLIT + part)[at * SPLIT];
  }
  local chunk *own = shared + (first * SPLIT + part) * PITCH + team;
  ROLLED for (uint start = 0; start < HIDDEN; start += ROUND) {
    real sums[IMAGES * WIDTH] = {0};
    UNROLLED for (int at = 0; at < WIDTH * CHUNKS; at++) {
      const chunk some = UNPACK(WIDTH, weights[at]);
      UNROLLED for (int image = 0; image < IMAGES; image++) {
        ADD_PRODUCTS(sums[image * WIDTH + at / CHUNKS], some, features[image][at % CHUNKS]);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (int image = 0; image < IMAGES; image++) {
      if (is_needed)
        own[image * SPLIT * PITCH] = GATHER(WIDTH, sums, image * WIDTH, 1);
    }
    if (start + ROUND < HIDDEN)
      FETCH_WEIGHTS(w1 + (start + ROUND) * FEATURES)
    barrier(CLK_LOCAL_MEM_FENCE);
    gather_round(shared, hidden + start / WIDTH);
  }
}

/* SLICES work-items share the sums of half the classes, for a PAIR of images. */
#define PAIR (BATCH > 1 ? 2 : 1)
#define SOME (CLASSES / 2)

INLINED void last_layer(local const chunk *hidden, global const storage *w2, local real *slices) {
  EACH(item, SLICES * BATCH / PAIR * 2) {
    const uint slice = item % SLICES, first = item / SLICES % (BATCH / PAIR) * PAIR;
    const uint label = item / (SLICES * BATCH / PAIR) * SOME;
    local const chunk *inputs = hidden + first * (HIDDEN / WIDTH) + slice;
    global const storage *rows = w2 + label * HIDDEN + slice * WIDTH;
    real sums[SOME][PAIR] = {{0}};
    _Pragma("unroll 3") for (int at = 0; at < HIDDEN / WIDTH; at += SLICES) {
      UNROLLED for (int row = 0; row < SOME; row++) {
        const chunk weights = LOAD_ALIGNED(WIDTH, rows, row * HIDDEN + at * WIDTH);
        UNROLLED for (int image = 0; image < PAIR; image++) {
          const chunk values = inputs[image * (HIDDEN / WIDTH) + at];
          ADD_PRODUCTS(sums[row][image], weights, values);
        }
      }
    }
    UNROLLED for (int at = 0; at < SOME * PAIR; at++) {
      slices[((label + at / PAIR) * BATCH + first + at % PAIR) * SLICES + slice] =
          sums[at / PAIR][at % PAIR];
    }
  }
}

INLINED void gather_scores(local const chunk *slices, local real *scores) {
  EACH(item, CLASSES * BATCH) {
    chunk sum = 0;
    UNROLLED for (int at = 0; at < SLICES / WIDTH; at++) {
      sum += slices[item * (SLICES / WIDTH) + at];
    }
    scores[item] = RELU(1, FOLD(WIDTH, ADD, sum));
  }
}

kernel FIXED_GROUP(GROUP, 1) void cifar10(NETWORK_PARAMETERS) {
  local chunk results[BATCH * HIDDEN / WIDTH],
      parts[BATCH * PARTS / WIDTH]; /* of layer after layer */
  const index_t first = get_group_id(0) * BATCH;
  const uint count = min(images - first, (index_t)BATCH);
  first_block(x + first * (SIDE * SIDE), count, h1, (local real *)results);
  barrier(CLK_LOCAL_MEM_FENCE);
  second_block((local real *)results, count, h2, (local real *)parts);
  hidden_layer(parts, w1, results);
  barrier(CLK_LOCAL_MEM_FENCE);
  last_layer(results, w2, (local real *)parts);
  barrier(CLK_LOCAL_MEM_FENCE);
  gather_scores(parts, (local real *)results);
  barrier(CLK_LOCAL_MEM_FENCE);
  classify((local real *)results, count, y + first * CLASSES);
}
