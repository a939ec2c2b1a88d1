/* The layers of the fused cifar10 kernel that cifar10_cpu.cl and cifar10_gpu.cl share.

   A group takes BATCH images through the whole network, and keeps their activations in local
   memory. For each image:

       x  --conv h1, relu, pool, lrn-->  plane  --conv h2, relu, lrn, pool-->  features
     32x32       first_block             16x16          second_block             8x8

       features  --w1, relu-->  hidden  --w2, relu-->  scores  --softmax-->  y
          64                     384                     10      classify    10

   In a convolution, a work-item computes a tile of one band of rows by STRIP columns in registers,
   and pools it there. Consecutive work-items take a band's tiles from left to right, then the next
   band, then the next image.

   src/benchmarks/network/cifar10.c sets:

   -D name      Meaning                                  Values                       Knob
   GROUP        Work-items in a group                    A power of two               group
   BATCH        Images for each group                    1, 2, 4, 8, 16               batch
   STRIP        A tile's columns: one vector             2, 4, 8, 16
   POOLED       The same after pooling                   STRIP / 2
   FIRST_BAND   A tile's rows in the first convolution   2, 4, 8
   SECOND_BAND  A tile's rows in the second              2, 4, 8; at most FIRST_BAND
   CPU_PATH     Defined for cifar10_cpu.cl                                            path */
#include "common/lanes.cl"
#include "image/lrn_response.cl"
#include "network/exponential.cl"

#define SIDE 32
#define HALF_SIDE 16
#define PLANE (HALF_SIDE * HALF_SIDE)
#define FEATURES 64
#define HIDDEN 384
#define CLASSES 10

/* In the last layer a work-item's register block is half of the classes by a PAIR of images. */
#define PAIR (BATCH > 1 ? 2 : 1)
#define HALF_CLASSES (CLASSES / 2)

/* The lrn over a span of 1, and the relu, for vectors of n. */
#define LRN(n, x) RESPONSE(n, x, (x) * (x))
#define RELU(n, x) LARGER(x, (REAL(n))0)

/* A loop over `count` items, which the group's work-items share. */
#define EACH(item, count) ROLLED for (uint item = get_local_id(0); item < (count); item += GROUP)

/* A row of a convolution's tile, and the same after pooling. */
typedef REAL(STRIP) strip;
typedef REAL(POOLED) pooled;

#ifdef CPU_PATH
#define SOFTMAX_LANES BATCH /* the images that a work-item classifies at once */

/* A CPU leaves the lrn to a separate pass: lrn_pass in cifar10_cpu.cl. */
INLINED pooled fused_lrn(pooled x) {
  return x;
}
#else
#define SOFTMAX_LANES 1

INLINED pooled fused_lrn(pooled x) {
  return LRN(POOLED, x);
}
#endif

/* The relu and 2 x 2 max pooling of two rows. */
INLINED pooled pool(strip upper, strip lower) {
  upper = LARGER(upper, lower);
  return RELU(POOLED, LARGER(upper.even, upper.odd));
}

/* The lrn of x rises until x is sqrt(4000), and falls after that. */
#define LRN_RISES_UNTIL 63

/* From each 2 x 2 window, the value whose lrn is the largest, after the relu. Pooling this way lets
   the lrn come second, on a quarter as many values. */
INLINED pooled pool_by_lrn(strip upper, strip lower) {
  const pooled largest = pool(upper, lower);
  if (FOLD(POOLED, max, largest) <= LRN_RISES_UNTIL)
    return largest;
  upper = LRN(STRIP, upper) > LRN(STRIP, lower) ? upper : lower;
  const pooled left = upper.even, right = upper.odd;
  return RELU(POOLED, LRN(POOLED, left) > LRN(POOLED, right) ? left : right);
}

/* Each takes two rows of a convolution's tile, and stores their pooled values from element `place`
   of the image's plane or features. */

INLINED void store_plane(local real *planes, uint image, uint place, strip upper, strip lower) {
  *(local pooled *)(planes + image * PLANE + place) = fused_lrn(pool(upper, lower));
}

INLINED void store_features(local real *features, uint image, uint place, strip upper,
                            strip lower) {
  *(local pooled *)(features + image * FEATURES + place) = fused_lrn(pool_by_lrn(upper, lower));
}

/* Each lane's neighbour on the left, where `before` is the first lane's. */
INLINED strip left_neighbours(real before, strip v) {
#if STRIP == 2
  return (strip)(before, v.s0);
#elif STRIP == 4
  return (strip)(before, v.s012);
#elif STRIP == 8
  return (strip)(before, v.s012, v.s3456);
#else
  return (strip)(before, v.s012, v.s3456, v.s789abcde);
#endif
}

INLINED strip right_neighbours(strip v, real after) {
#if STRIP == 2
  return (strip)(v.s1, after);
#elif STRIP == 4
  return (strip)(v.s123, after);
#elif STRIP == 8
  return (strip)(v.s1234, v.s567, after);
#else
  return (strip)(v.s12345678, v.s9abc, v.sdef, after);
#endif
}

/* A convolution's input. OpenCL C 1.2 has no pointer that can address both kinds of memory. */
typedef struct {
  bool is_first;
  global const storage *x;  /* for the first convolution */
  local const real *planes; /* for the second */
} conv_input;

INLINED strip load_strip(conv_input input, offset_t at) {
  return input.is_first ? LOAD_ALIGNED(STRIP, input.x, at)
                        : *(local const strip *)(input.planes + at);
}

INLINED real load_pixel(conv_input input, offset_t at) {
  return input.is_first ? LOAD_ALIGNED(1, input.x, at) : input.planes[at];
}

/* Convolves `count` images with the 3 x 3 filter h, and stores them pooled in `output`. */
INLINED void convolve(conv_input input, uint count, global const storage *h, local real *output) {
  const int side = input.is_first ? SIDE : HALF_SIDE;
  const int band = input.is_first ? FIRST_BAND : SECOND_BAND;
  real filter[9];
  UNROLLED for (int tap = 0; tap < 9; tap++) {
    filter[tap] = LOAD(1, h, tap);
  }
  EACH(tile, count * (side / band) * (side / STRIP)) {
    /* `line` is the tile's first row in the stack of images, and `top` in its own image. */
    const uint column = tile % (side / STRIP) * STRIP, line = tile / (side / STRIP) * band;
    const uint image = line / side, top = line % side;
    strip sums[FIRST_BAND];
    UNROLLED for (int in_row = -1; in_row <= band; in_row++) {
      const bool inside = in_row < 0 ? top > 0 : in_row < band || top + band < side;
      const offset_t at = (offset_t)(line * side + column) + in_row * side;
      const strip middle = inside ? load_strip(input, at) : (strip)0;
      const real before = inside && column > 0 ? load_pixel(input, at - 1) : 0;
      const real after = inside && column + STRIP < side ? load_pixel(input, at + STRIP) : 0;
      const strip left = left_neighbours(before, middle), right = right_neighbours(middle, after);
      if (input.is_first && in_row >= 0 && in_row < band)
        READ_AHEAD(input.x + at);
      /* The filter's row p takes this input row to the output row 1 - p below it. */
      UNROLLED for (int p = 0; p < 3; p++) {
        const int row = in_row + 1 - p;
        if (row >= 0 && row < band) {
          sums[row] = p ? middle * filter[3 * p + 1] + sums[row] : middle * filter[1];
          sums[row] += left * filter[3 * p];
          sums[row] += right * filter[3 * p + 2];
        }
      }
      if (in_row > 0 && in_row % 2 == 0) { /* the two rows above are now complete */
        const uint place = (top + in_row - 2) * (side / 4) + column / 2;
        if (input.is_first)
          store_plane(output, image, place, sums[in_row - 2], sums[in_row - 1]);
        else
          store_features(output, image, place, sums[in_row - 2], sums[in_row - 1]);
      }
    }
  }
}

INLINED void first_block(global const storage *x, uint count, global const storage *h1,
                         local real *planes) {
  convolve((conv_input){true, x, 0}, count, h1, planes);
}

INLINED void second_block(local const real *planes, uint count, global const storage *h2,
                          local real *features) {
  convolve((conv_input){false, 0, planes}, count, h2, features);
}

/* Softmax. `scores` has a row of BATCH for each class. They come from a relu, so the search for
   their maximum can start from zero. */
INLINED void classify(local real *scores, uint count, global real *y) {
  typedef REAL(SOFTMAX_LANES) lanes;
  const int pitch = BATCH / SOFTMAX_LANES;
  EACH(item, (count + SOFTMAX_LANES - 1) / SOFTMAX_LANES) {
    local lanes *own = (local lanes *)scores + item;
    lanes powers[CLASSES], top = 0, total = 0;
    UNROLLED for (int label = 0; label < CLASSES; label++) {
      top = LARGER(top, own[label * pitch]);
    }
    UNROLLED for (int label = 0; label < CLASSES; label++) {
      total += powers[label] = EXPONENTIAL(SOFTMAX_LANES, own[label * pitch] - top);
    }
    const lanes factor = 1 / total;
    UNROLLED for (int label = 0; label < CLASSES; label++) {
      own[label * pitch] = powers[label] * factor;
    }
    ROLLED for (uint image = item * SOFTMAX_LANES; image < min(count, (item + 1) * SOFTMAX_LANES);
                image++) {
      UNROLLED for (int label = 0; label < CLASSES; label++) {
        (y + image * CLASSES)[label] = (scores + image)[label * BATCH];
      }
    }
  }
}
