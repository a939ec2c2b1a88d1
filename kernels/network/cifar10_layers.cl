/* The layers that both paths share. A group takes BATCH images through the whole network, and keeps
   their activations in local memory.

   The includer defines FEATURE(image, at), a feature's place; LANES, the images that a work-item
   classifies at once; and KEPT(x), which is a pooled value's lrn, or x if that comes later. */
#include "common/lanes.cl"
#include "image/lrn_response.cl"
#include "network/exponential.cl"

#define SIDE 32
#define HALF_SIDE 16
#define PLANE (HALF_SIDE * HALF_SIDE)
#define FEATURES 64
#define HIDDEN 384
#define CLASSES 10
#define RISES_UNTIL 63 /* the response falls beyond the root of 4000 */

#define NETWORK_PARAMETERS                                                                         \
  global const storage *restrict x, global const storage *restrict h1,                             \
      global const storage *restrict h2, global const storage *restrict w1,                        \
      global const storage *restrict w2, global real *restrict y, index_t images

#define RESPOND(n, x) RESPONSE(n, x, (x) * (x))
#define RELU(n, x) LARGER(x, (REAL(n))0)
#define EACH(item, count) ROLLED for (uint item = get_local_id(0); item < (count); item += GROUP)

/* A row of a convolution's tile, and the same after pooling. */
typedef REAL(STRIP) strip;
typedef REAL(POOLED) pooled;

#define LEFT_2(before, v) (strip)(before, (v).s0)
#define LEFT_4(before, v) (strip)(before, (v).s012)
#define LEFT_8(before, v) (strip)(before, (v).s012, (v).s3456)
#define LEFT_16(before, v) (strip)(before, (v).s012, (v).s3456, (v).s789abcde)
#define RIGHT_2(v, after) (strip)((v).s1, after)
#define RIGHT_4(v, after) (strip)((v).s123, after)
#define RIGHT_8(v, after) (strip)((v).s1234, (v).s567, after)
#define RIGHT_16(v, after) (strip)((v).s12345678, (v).s9abc, (v).sdef, after)

#define READ_LOCAL(n, p, i) (*(local const REAL(n) *)((p) + (i)))

/* Convolves each image's tiles of `band` rows by STRIP columns. FINISH(image, place, upper, lower)
   gets every pair of rows, with the place of their pooled values. */
#define CONVOLVE(source, count, side, band, READ, h, FINISH)                                       \
  real filter[9];                                                                                  \
  UNROLLED for (int at = 0; at < 9; at++) {                                                        \
    filter[at] = LOAD(1, h, at);                                                                   \
  }                                                                                                \
  EACH(item, (count) * (side / band) * (side / STRIP)) {                                           \
    const uint column = item % (side / STRIP) * STRIP, line = item / (side / STRIP) * band;        \
    const uint image = line / side, top = line % side;                                             \
    strip sums[band];                                                                              \
    UNROLLED for (int row = -1; row <= band; row++) {                                              \
      const bool inside = row < 0 ? top > 0 : row < band || top + band < side;                     \
      const offset_t at = (offset_t)(line * side + column) + row * side;                           \
      const strip middle = inside ? READ(STRIP, source, at) : (strip)0;                            \
      const real before = inside && column > 0 ? READ(1, source, at - 1) : 0;                      \
      const real after = inside && column + STRIP < side ? READ(1, source, at + STRIP) : 0;        \
      const strip left = JOIN(LEFT_, STRIP)(before, middle);                                       \
      const strip right = JOIN(RIGHT_, STRIP)(middle, after);                                      \
      if (side == SIDE && row >= 0 && row < band) /* the images are in memory */                   \
        READ_AHEAD(source + at);                                                                   \
      UNROLLED for (int p = 0; p < 3; p++) {                                                       \
        const int to = row + 1 - p;                                                                \
        if (to >= 0 && to < band) {                                                                \
          sums[to] = p ? middle * filter[3 * p + 1] + sums[to] : middle * filter[1];               \
          sums[to] += left * filter[3 * p];                                                        \
          sums[to] += right * filter[3 * p + 2];                                                   \
        }                                                                                          \
      }                                                                                            \
      if (row > 0 && row % 2 == 0)                                                                 \
        FINISH(image, (top + row - 2) * (side / 4) + column / 2, sums[row - 2], sums[row - 1]);    \
    }                                                                                              \
  }

/* With the relu. */
INLINED pooled pool(strip upper, strip lower) {
  upper = LARGER(upper, lower);
  return RELU(POOLED, LARGER(upper.even, upper.odd));
}

/* Convolution, relu, pooling and lrn. */
INLINED void first_block(global const storage *x, uint count, global const storage *h1,
                         local real *planes) {
#define KEEP_PLANE(image, place, upper, lower)                                                     \
  do {                                                                                             \
    const pooled largest = pool(upper, lower);                                                     \
    *(local pooled *)(planes + (image)*PLANE + (place)) = KEPT(largest);                           \
  } while (0)
  CONVOLVE(x, count, SIDE, FIRST_BAND, LOAD_ALIGNED, h1, KEEP_PLANE)
}

#define STRONGER(n, a, b) (RESPOND(n, a) > RESPOND(n, b) ? (a) : (b))

/* The value of each tile that has the largest response, with the relu. */
INLINED pooled strongest(strip upper, strip lower) {
  const pooled largest = pool(upper, lower);
  if (FOLD(POOLED, max, largest) <= RISES_UNTIL)
    return largest;
  upper = STRONGER(STRIP, upper, lower);
  return RELU(POOLED, STRONGER(POOLED, upper.even, upper.odd));
}

/* Convolution, relu, lrn and pooling. */
INLINED void second_block(local const real *planes, uint count, global const storage *h2,
                          local real *features) {
#define KEEP_FEATURES(image, place, upper, lower)                                                  \
  do {                                                                                             \
    const pooled chosen = strongest(upper, lower), found = KEPT(chosen);                           \
    real each[POOLED];                                                                             \
    SPREAD(POOLED, found, each, 0);                                                                \
    UNROLLED for (int lane = 0; lane < POOLED; lane++) {                                           \
      features[FEATURE(image, (size_t)(place) + lane)] = each[lane];                               \
    }                                                                                              \
  } while (0)
  CONVOLVE(planes, count, HALF_SIDE, SECOND_BAND, READ_LOCAL, h2, KEEP_FEATURES)
}

/* Softmax. `scores` has a row of BATCH for each class, and is past its relu. */
INLINED void classify(local real *scores, uint count, global real *y) {
  EACH(item, (count + LANES - 1) / LANES) {
    local REAL(LANES) *own = (local REAL(LANES) *)scores + item;
    REAL(LANES) powers[CLASSES], top = 0, total = 0;
    UNROLLED for (int at = 0; at < CLASSES; at++) {
      top = LARGER(top, own[at * (BATCH / LANES)]);
    }
    UNROLLED for (int at = 0; at < CLASSES; at++) {
      total += powers[at] = EXPONENTIAL(LANES, own[at * (BATCH / LANES)] - top);
    }
    const REAL(LANES) factor = 1 / total;
    UNROLLED for (int at = 0; at < CLASSES; at++) {
      own[at * (BATCH / LANES)] = powers[at] * factor;
    }
    ROLLED for (uint image = item * LANES; image < min(count, (item + 1) * LANES); image++) {
      UNROLLED for (int at = 0; at < CLASSES; at++) {
        (y + image * CLASSES)[at] = (scores + image)[at * BATCH];
      }
    }
  }
}
