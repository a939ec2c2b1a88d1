/* The fused cifar10 kernel for CPUs, where a group is usually one work-item.

   In the dense layers a vector has one lane for each image of the batch, so that each weight is
   read once for the whole batch:

       output[neuron] += input[i] * w[neuron][i]
       BATCH lanes       BATCH lanes  one scalar

   -D name    Meaning                                      Values
   REGISTERS  CPU registers that BATCH lanes take up       1, 2, 4

   cifar10_layers.cl has the network, and the other names. */
#include "network/cifar10_layers.cl"

typedef REAL(BATCH) batch;

/* The lrn in place. It is a long chain of dependent instructions, and a CPU overlaps consecutive
   chains only in a loop with nothing else in it. */
INLINED void lrn_pass(local batch *values, uint count) {
  EACH(item, count / 2) {
    const batch one = values[2 * item], other = values[2 * item + 1];
    const batch first = LRN(BATCH, one), second = LRN(BATCH, other);
    values[2 * item] = first;
    values[2 * item + 1] = second;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

/* A dense layer's register block: the neurons that a work-item sums at once, to keep the
   multiply-add pipelines full. Each divides its layer's neurons, and the first is the larger. */
#define HIDDEN_BLOCK (12 / REGISTERS)
#define CLASS_BLOCK (CLASSES / REGISTERS)

#define DEPTH_STEP 64 /* inputs at a time; it divides FEATURES and HIDDEN */

/* A CPU broadcasts a float for free only as it loads it. So halves are first converted, as vectors,
   to floats in a private array. */
#if defined(PRECISION_FP16) && GROUP == 1
#define WIDENS_WEIGHTS true
#else
#define WIDENS_WEIGHTS false
#endif

/* A dense layer and its relu. `w` has a row of `depth` weights for each neuron. */
INLINED void dense(local const batch *inputs, const int depth, global const storage *w,
                   local batch *outputs, const int neurons, const int block) {
  EACH(item, neurons / block) {
    batch sums[HIDDEN_BLOCK] = {0};
    ROLLED for (size_t start = 0; start < depth; start += DEPTH_STEP) {
      global const storage *weights = w + item * block * depth + start;
      union {
        REAL(16) vectors[DEPTH_STEP / 16];
        real scalars[DEPTH_STEP];
      } widened[HIDDEN_BLOCK];
      ROLLED for (int neuron = 0; WIDENS_WEIGHTS && neuron < block; neuron++) {
        UNROLLED for (int at = 0; at < DEPTH_STEP / 16; at++) {
          widened[neuron].vectors[at] = LOAD_ALIGNED(16, weights + neuron * depth, at * 16);
        }
      }
      _Pragma("unroll 4") for (int at = 0; at < DEPTH_STEP; at++) {
        UNROLLED for (int neuron = 0; neuron < HIDDEN_BLOCK; neuron++) {
          if (neuron < block)
            sums[neuron] +=
                inputs[start + at] * (WIDENS_WEIGHTS ? widened[neuron].scalars[at]
                                                     : LOAD(1, weights + neuron * depth, at));
        }
      }
    }
    UNROLLED for (int neuron = 0; neuron < HIDDEN_BLOCK; neuron++) {
      if (neuron < block)
        outputs[item * block + neuron] = RELU(BATCH, sums[neuron]);
    }
  }
}

kernel FIXED_GROUP(GROUP, 1) void cifar10(global const storage *restrict x,
                                          global const storage *restrict h1,
                                          global const storage *restrict h2,
                                          global const storage *restrict w1,
                                          global const storage *restrict w2,
                                          global real *restrict y, index_t images) {
  /* The layers alternate: `large` holds the planes and then the hidden layer, and `small` the
     features and then the scores. */
  local batch large[HIDDEN] __attribute__((aligned(128))), small[FEATURES];
  const index_t first = get_group_id(0) * BATCH;
  const uint count = min(images - first, (index_t)BATCH);
  EACH(at, count < BATCH ? FEATURES : 0) {
    small[at] = 0; /* stale values in unused lanes could be subnormal, and so slow */
  }
  first_block(x + first * (SIDE * SIDE), count, h1, (local real *)large);
  barrier(CLK_LOCAL_MEM_FENCE);
  lrn_pass(large, count * (PLANE / BATCH));
  second_block((local real *)large, count, h2, (local real *)small);
  barrier(CLK_LOCAL_MEM_FENCE);
  lrn_pass(small, FEATURES);
  dense(small, FEATURES, w1, large, HIDDEN, HIDDEN_BLOCK);
  barrier(CLK_LOCAL_MEM_FENCE);
  dense(large, HIDDEN, w2, small, CLASSES, CLASS_BLOCK);
  barrier(CLK_LOCAL_MEM_FENCE);
  classify((local real *)small, count, y + first * CLASSES);
}
