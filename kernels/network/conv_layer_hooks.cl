/* A convolution layer as a matrix product: the hooks that algebra/gemm_common.cl describes.

   A row of the product is an output pixel, and a column is a filter. A line of a is the pixel's
   window, which is gathered from x as it is needed, and never stored:

            x                          line of a
       +-----------+
       |  aaaaaa   |          +--------+--------+--------+      Each row of the window is
       |  bbbbbb   |   --->   | aaaaaa | bbbbbb | cccccc |      SIDE x CHANNELS adjacent elements
       |  cccccc   |          +--------+--------+--------+      of x. Those outside x are zeros.
       +-----------+

   A 1x1 layer with a stride of 1 needs no gathering, since x is then a itself.

   src/benchmarks/network/conv_layer_tuned.c sets these, where HOOKED_A is 1:

   -D name              Meaning
   IN_ROWS, IN_COLUMNS  The size of an image of x
   CHANNELS             The parameter channels; a multiple of WIDTH_A
   SIDE, STRIDE         The parameters k and stride */
#include "common/math_type.cl"

#define EXTRA_PARAMETERS global const storage *restrict bias
#define EXTRA_VALUES bias
typedef struct {
  global const storage *bias;
} extras;

#define FINISHED(width, sums, more, column)                                                        \
  max((sums) + LOAD_ALIGNED(width, (more).bias, column), (real)0)

#if HOOKED_A
#define OUT_ROWS ((IN_ROWS + STRIDE - 1) / STRIDE)
#define OUT_COLUMNS ((IN_COLUMNS + STRIDE - 1) / STRIDE)
#define ROW_LENGTH ((index_t)IN_COLUMNS * CHANNELS)

typedef PACKED(WIDTH_A) fetched_a;

/* Coordinates before the first wrap around, so one comparison checks both edges. What depends on
   the line is kept apart from what depends on the depth, so that each can leave the other's loop.
 */
static INLINED fetched_a fetch_a(global const storage *x, extras more, index_t line, index_t depth,
                                 bool is_wanted) {
  const index_t image = line / OUT_COLUMNS / OUT_ROWS;
  const index_t top = line / OUT_COLUMNS % OUT_ROWS * STRIDE - SIDE / 2;
  const index_t left = (line % OUT_COLUMNS * STRIDE - SIDE / 2) * CHANNELS;
  const index_t window = (image * IN_ROWS + top) * ROW_LENGTH + left;
  const index_t down = depth / (SIDE * CHANNELS), across = depth % (SIDE * CHANNELS);
  fetched_a bits = 0;
  if (is_wanted & (top + down < IN_ROWS) & (left + across < ROW_LENGTH))
    bits = *(global const fetched_a *)(x + (window + (down * ROW_LENGTH + across)));
  return bits;
}

static INLINED MATH(WIDTH_A) unpack_a(fetched_a bits) {
  return UNPACK_MATH(WIDTH_A, bits);
}
#endif
