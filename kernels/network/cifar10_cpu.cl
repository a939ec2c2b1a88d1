/* The fused cifar10 kernel for CPUs, where a group is usually one work-item.

   Most of the work is the hidden layer. There a register block is IMAGES images by a panel of
   neurons, which is three vectors wide:

       hidden[image][panel] += features[image][i] * w1[panel][i]
       3 x WIDTH lanes         one scalar           3 x WIDTH lanes

   The weights are packed as `real`, since converting halves would take a quarter of the time:

       | w1: panel 0, feature 0 | panel 0, feature 1 | .. | panel 1, feature 0 | .. | w2, as it is |

   -D name  Meaning                        Values
   WIDTH    Elements in a CPU's register   2, 4, 8, 16

   cifar10_layers.cl has the network, and the other names. */
#include "network/cifar10_layers.cl"

typedef REAL(WIDTH) realn;

#define IMAGES (BATCH < 4 ? BATCH : 4)
#define PANEL_VECTORS 3
#define PANEL (PANEL_VECTORS * WIDTH)
#define HIDDEN_VECTORS (HIDDEN / WIDTH)

kernel void cifar10_pack(global const storage *w1, global const storage *w2, global real *packed) {
  const uint at = get_global_id(0), neuron = at / FEATURES, feature = at % FEATURES;
  packed[(neuron / PANEL * FEATURES + feature) * PANEL + neuron % PANEL] = LOAD(1, w1, at);
  if (at < CLASSES * HIDDEN)
    packed[HIDDEN * FEATURES + at] = LOAD(1, w2, at);
}

/* The lrn in place, over `count` values. It is a long chain of dependent instructions, and a CPU
   overlaps consecutive chains only in a loop with nothing else in it. */
INLINED void lrn_pass(local strip *values, uint count) {
  EACH(item, count / STRIP) {
    const strip value = values[item];
    values[item] = LRN(STRIP, value);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

/* `count` is a multiple of IMAGES. A panel stays in the L1 cache for all of them. */
INLINED void hidden_layer(local const real *features, uint count, global const realn *w1,
                          local realn *hidden) {
  EACH(panel, HIDDEN / PANEL) {
    global const realn *weights = w1 + panel * (FEATURES * PANEL_VECTORS);
    ROLLED for (size_t first = 0; first < count; first += IMAGES) {
      realn sums[IMAGES * PANEL_VECTORS] = {0};
      _Pragma("unroll 4") for (size_t feature = 0; feature < FEATURES; feature++) {
        UNROLLED for (int at = 0; at < IMAGES * PANEL_VECTORS; at++) {
          sums[at] += weights[feature * PANEL_VECTORS + at % PANEL_VECTORS] *
                      features[(first + at / PANEL_VECTORS) * FEATURES + feature];
        }
      }
      UNROLLED for (int at = 0; at < IMAGES * PANEL_VECTORS; at++) {
        hidden[(first + at / PANEL_VECTORS) * HIDDEN_VECTORS + panel * PANEL_VECTORS +
               at % PANEL_VECTORS] = RELU(WIDTH, sums[at]);
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

/* The lanes split the dot products of a register block. */
INLINED void last_layer(local const realn *hidden, uint count, global const realn *w2,
                        local real *scores) {
  EACH(item, count / PAIR * 2) {
    const size_t first = item / 2 * PAIR, label = item % 2 * HALF_CLASSES;
    realn sums[HALF_CLASSES * PAIR] = {0};
    _Pragma("unroll 2") for (size_t vector = 0; vector < HIDDEN_VECTORS; vector++) {
      UNROLLED for (int at = 0; at < HALF_CLASSES * PAIR; at++) {
        sums[at] += w2[(label + at / PAIR) * HIDDEN_VECTORS + vector] *
                    hidden[(first + at % PAIR) * HIDDEN_VECTORS + vector];
      }
    }
    UNROLLED for (int at = 0; at < HALF_CLASSES * PAIR; at++) {
      scores[(label + at / PAIR) * BATCH + first + at % PAIR] = RELU(1, FOLD(WIDTH, ADD, sums[at]));
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

/* Stale values could be subnormal, and so slow. */
INLINED void clear(local real *values, uint from, uint to) {
  EACH(at, to - from) {
    values[from + at] = 0;
  }
}

kernel FIXED_GROUP(GROUP, 1) void cifar10(global const storage *restrict x,
                                          global const storage *restrict h1,
                                          global const storage *restrict h2,
                                          global const realn *restrict packed,
                                          global real *restrict y, index_t images) {
  /* The layers alternate: `large` holds the planes and then the hidden layer, and `small` the
     features and then the scores. */
  local strip large[BATCH * HIDDEN / STRIP], small[BATCH * FEATURES / STRIP];
  const index_t first = get_group_id(0) * BATCH;
  const uint count = min(images - first, (index_t)BATCH);
  const uint padded = (count + IMAGES - 1) / IMAGES * IMAGES;
  clear((local real *)small, count * FEATURES, padded * FEATURES);
  first_block(x + first * (SIDE * SIDE), count, h1, (local real *)large);
  barrier(CLK_LOCAL_MEM_FENCE);
  lrn_pass(large, count * PLANE);
  second_block((local real *)large, count, h2, (local real *)small);
  barrier(CLK_LOCAL_MEM_FENCE);
  lrn_pass(small, count * FEATURES);
  hidden_layer((local real *)small, padded, packed, (local realn *)large);
  last_layer((local realn *)large, padded, packed + HIDDEN_VECTORS * FEATURES, (local real *)small);
  classify((local real *)small, count, y + first * CLASSES);
}
