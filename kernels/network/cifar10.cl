/* The whole network in one launch. A group takes BATCH images, and keeps their activations in
   local memory, as vectors with a lane for each image, so that each weight is read once for all. */
#include "common/lanes.cl"
#include "image/lrn_response.cl"
#include "network/exponential.cl"

#define SIDE 32
#define HALF_SIDE 16
#define FEATURES 64
#define HIDDEN 384
#define CLASSES 10
#define NEURONS 3 /* hidden ones that a work-item sums at once */
#define SLICES 12 /* work-items that share a class's sum */

#define EACH(item, count) ROLLED for (uint item = get_local_id(0); item < (count); item += GROUP)

typedef REAL(BATCH) batch;

/* Convolution, relu, pooling and lrn, for four neighbouring results of one image. */
INLINED REAL(4)
    first_block(global const storage *image, global const storage *h1, uint row, uint column) {
  REAL(8) upper = 0, lower = 0;
  UNROLLED for (int u = 0; u < 4; u++) {
    const uint source = row + u - 1;
    global const storage *line = image + min(source, SIDE - 1U) * SIDE + column;
    const REAL(8) middle = LOAD_ALIGNED(8, line, 0);
    const real before = column > 0 ? LOAD(1, line, -1) : 0;
    const real after = column + 8 < SIDE ? LOAD(1, line, 8) : 0;
    const REAL(8) left = (REAL(8))(before, middle.s012, middle.s3456);
    const REAL(8) right = (REAL(8))(middle.s1234, middle.s567, after);
#define FILTER_ROW(p)                                                                              \
  (left * LOAD(1, h1, 3 * (p)) + middle * LOAD(1, h1, 3 * (p) + 1) +                               \
   right * LOAD(1, h1, 3 * (p) + 2))
    const real inside = source < SIDE;
    if (u < 3)
      upper += inside * FILTER_ROW(u);
    if (u > 0)
      lower += inside * FILTER_ROW(u - 1);
  }
  upper = max(upper, lower);
  const REAL(4) pooled = max(max(upper.even, upper.odd), (real)0);
  return RESPONSE(4, pooled, pooled * pooled);
}

/* Convolution, relu, lrn and pooling, for one feature. */
INLINED batch second_block(local const batch *plane, global const storage *h2, uint row,
                           uint column) {
  batch sums[4] = {0}, best = 0;
  UNROLLED for (int at = 0; at < 16; at++) {
    const uint i = row + at / 4 - 1, j = column + at % 4 - 1;
    const batch value = i < HALF_SIDE && j < HALF_SIDE ? plane[i * HALF_SIDE + j] : (batch)0;
    UNROLLED for (int corner = 0; corner < 4; corner++) {
      const int p = at / 4 - corner / 2, q = at % 4 - corner % 2;
      if (p >= 0 && p < 3 && q >= 0 && q < 3)
        sums[corner] += value * LOAD(1, h2, 3 * p + q);
    }
  }
  /* The response keeps a sum's sign, so starting from zero is the relu. */
  UNROLLED for (int corner = 0; corner < 4; corner++) {
    best = max(best, RESPONSE(BATCH, sums[corner], sums[corner] * sums[corner]));
  }
  return best;
}

/* Eight inputs, times their weights, added to a sum. */
INLINED batch add_eight(batch sum, local const batch *inputs, global const storage *row) {
  const REAL(8) some = LOAD_ALIGNED(8, row, 0);
  real weights[8];
  SPREAD(8, some, weights, 0);
  UNROLLED for (int at = 0; at < 8; at++) {
    sum += inputs[at] * weights[at];
  }
  return sum;
}

INLINED void hidden_layer(local const batch *features, global const storage *w1,
                          local batch *hidden) {
  EACH(item, HIDDEN / NEURONS) {
    batch sums[NEURONS] = {0};
    UNROLLED for (int at = 0; at < FEATURES; at += 8) {
      UNROLLED for (int each = 0; each < NEURONS; each++) {
        sums[each] =
            add_eight(sums[each], features + at, w1 + (item * NEURONS + each) * FEATURES + at);
      }
    }
    UNROLLED for (int each = 0; each < NEURONS; each++) {
      hidden[item * NEURONS + each] = max(sums[each], (real)0);
    }
  }
}

/* Sums one image's slices, then applies relu and softmax. */
INLINED void classify(local const real *slices, global real *y) {
  real scores[CLASSES], top = 0, total = 0;
  UNROLLED for (int at = 0; at < CLASSES; at++) {
    real sum = 0;
    UNROLLED for (int slice = 0; slice < SLICES; slice++) {
      sum += slices[(slice * CLASSES + at) * BATCH];
    }
    scores[at] = max(sum, (real)0);
    top = max(top, sum);
  }
  UNROLLED for (int at = 0; at < CLASSES; at++) {
    total += scores[at] = EXPONENTIAL(1, scores[at] - top);
  }
  const real factor = 1 / total;
  UNROLLED for (int at = 0; at < CLASSES; at++) {
    y[at] = scores[at] * factor;
  }
}

kernel FIXED_GROUP(GROUP, 1) void cifar10(global const storage *restrict x,
                                          global const storage *restrict h1,
                                          global const storage *restrict h2,
                                          global const storage *restrict w1,
                                          global const storage *restrict w2,
                                          global real *restrict y, index_t images) {
  local batch large[HIDDEN], small[CLASSES * SLICES]; /* the layers take turns with them */
  const index_t first = get_group_id(0) * BATCH;
  EACH(item, HALF_SIDE * HALF_SIDE / 4 * BATCH) {
    const uint lane = item % BATCH, pixel = item / BATCH * 4;
    const REAL(4) found = first_block(x + min(first + lane, images - 1) * (SIDE * SIDE), h1,
                                      pixel / HALF_SIDE * 2, pixel % HALF_SIDE * 2);
    real lanes[4];
    SPREAD(4, found, lanes, 0);
    UNROLLED for (int at = 0; at < 4; at++) {
      ((local real *)large)[(pixel + at) * BATCH + lane] = lanes[at];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  EACH(item, FEATURES) {
    small[item] = second_block(large, h2, item / 8 * 2, item % 8 * 2);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  hidden_layer(small, w1, large);
  barrier(CLK_LOCAL_MEM_FENCE);
  EACH(item, CLASSES * SLICES) {
    const uint start = item / CLASSES * (HIDDEN / SLICES);
    batch sum = 0;
    UNROLLED for (int at = 0; at < HIDDEN / SLICES; at += 8) {
      sum = add_eight(sum, large + start + at, w2 + item % CLASSES * HIDDEN + start + at);
    }
    small[item] = sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  EACH(lane, min(images - first, (index_t)BATCH)) {
    classify((local const real *)small + lane, y + (first + lane) * CLASSES);
  }
}
