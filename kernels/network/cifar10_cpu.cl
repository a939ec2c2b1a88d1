/* The network on a CPU. The dense layers have a vector lane for each image, so that each weight is
   read once for the batch. Such a vector fills REGISTERS of the CPU's. */
#define FEATURE(image, at) ((at)*BATCH + (image))
#define LANES BATCH
#define KEPT(x) (x)
#include "network/cifar10_layers.cl"

typedef REAL(BATCH) batch;

/* The lrn is a long chain of steps, which a CPU overlaps only in a loop of its own. */
INLINED void respond(local batch *values, uint count) {
  EACH(item, count / 2) {
    const batch one = values[2 * item], other = values[2 * item + 1];
    const batch first = RESPOND(BATCH, one), second = RESPOND(BATCH, other);
    values[2 * item] = first;
    values[2 * item + 1] = second;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

#define STEP 64 /* inputs at a time */

/* Only from memory is a weight spread over the lanes for free, so halves are widened first. */
#if defined(PRECISION_FP16) && GROUP == 1
#define TAKE_WEIGHTS(from, rows, depth)                                                            \
  REAL(16) widened[rows][STEP / 16];                                                               \
  ROLLED for (int row = 0; row < rows; row++) {                                                    \
    UNROLLED for (int at = 0; at < STEP / 16; at++) {                                              \
      widened[row][at] = LOAD_ALIGNED(16, from + row * depth, at * 16);                            \
    }                                                                                              \
  }
#define WEIGHT(from, row, depth, at) ((const real *)widened[row])[at]
#else
#define TAKE_WEIGHTS(from, rows, depth)
#define WEIGHT(from, row, depth, at) LOAD(1, from + row * depth, at)
#endif

/* With its relu. A work-item sums `together` neurons, to keep the CPU's pipelines full. */
#define DENSE(inputs, depth, w, outputs, neurons, together)                                        \
  EACH(item, neurons / (together)) {                                                               \
    batch sums[together] = {0};                                                                    \
    ROLLED for (size_t start = 0; start < depth; start += STEP) {                                  \
      global const storage *weights = w + item * (together)*depth + start;                         \
      TAKE_WEIGHTS(weights, together, depth)                                                       \
      _Pragma("unroll 4") for (int at = 0; at < STEP; at++) {                                      \
        UNROLLED for (int each = 0; each < together; each++) {                                     \
          sums[each] += inputs[start + at] * WEIGHT(weights, each, depth, at);                     \
        }                                                                                          \
      }                                                                                            \
    }                                                                                              \
    UNROLLED for (int each = 0; each < together; each++) {                                         \
      outputs[item * (together) + each] = RELU(BATCH, sums[each]);                                 \
    }                                                                                              \
  }

kernel FIXED_GROUP(GROUP, 1) void cifar10(NETWORK_PARAMETERS) {
  /* The layers take turns with these. */
  local batch large[HIDDEN] __attribute__((aligned(128))), small[FEATURES];
  const index_t first = get_group_id(0) * BATCH;
  const uint count = min(images - first, (index_t)BATCH);
  EACH(at, count < BATCH ? FEATURES : 0) {
    small[at] = 0; /* what was left in idle lanes could be denormal, and slow */
  }
  first_block(x + first * (SIDE * SIDE), count, h1, (local real *)large);
  barrier(CLK_LOCAL_MEM_FENCE);
  respond(large, count * (PLANE / BATCH));
  second_block((local real *)large, count, h2, (local real *)small);
  barrier(CLK_LOCAL_MEM_FENCE);
  respond(small, FEATURES);
  DENSE(small, FEATURES, w1, large, HIDDEN, 12 / REGISTERS)
  barrier(CLK_LOCAL_MEM_FENCE);
  DENSE(large, HIDDEN, w2, small, CLASSES, CLASSES / REGISTERS)
  barrier(CLK_LOCAL_MEM_FENCE);
  classify((local real *)small, count, y + first * CLASSES);
}
