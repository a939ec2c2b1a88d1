/* qgemm is a product in which b is the weights. These hooks let gemm's kernels read
   them packed, a word at a time: see "Hooks" in algebra/gemm_common.cl. */
#include "common/lanes.cl"
#include "common/operand_image.cl"
#include "language/qgemm_packed.cl"

#define EXTRA_PARAMETERS index_t blocks
#define EXTRA_VALUES blocks

typedef struct {
  index_t blocks; /* along K */
} extras;

typedef struct {
  uint word; /* shifted, so that its first weight is the first that was asked for */
  ushort scale;
} fetched_b;

static INLINED global const uint *record_of(global const storage *packed, extras more,
                                            index_t column, index_t depth) {
  return (global const uint *)packed + (strip_start(column, more.blocks) + depth / BLOCK * RECORD);
}

static INLINED fetched_b fetch_b(global const storage *packed, extras more, index_t column,
                                 index_t depth, bool is_wanted) {
  global const uint *record = record_of(packed, more, column, depth);
  fetched_b bits = {0, 0};
  if (is_wanted) {
    bits.word = record[depth % BLOCK / PER_WORD * STRIP + column % STRIP];
    bits.word >>= WIDTH_B < PER_WORD ? field_start(depth % PER_WORD) : 0;
    bits.scale = ((global const ushort *)scales_of(record))[column % STRIP];
  }
  return bits;
}

static INLINED MATH(WIDTH_B) unpack_b(fetched_b bits) {
  real integers[WIDTH_B];
  UNROLLED for (uint nth = 0; nth < WIDTH_B; nth++) {
    integers[nth] = INTEGERS(1, bits.word, nth);
  }
  return TO_MATH(WIDTH_B, unpack1(bits.scale) * GATHER(WIDTH_B, integers, 0, 1));
}

#ifdef FOUR_COLUMNS
typedef struct {
  uint4 words; /* shifted likewise */
  MATH(4) scales;
} fetched_columns;

static INLINED fetched_columns fetch_columns(global const storage *packed, operand_image image,
                                             extras more, index_t column, index_t depth) {
  global const uint *record = record_of(packed, more, column, depth);
  fetched_columns bits;
#ifdef READS_IMAGE
  bits.words = read_imageui(image, nearest_pixel, (int2)(column / 4, depth / PER_WORD));
#else
  bits.words =
      *(global const uint4 *)(record + (depth % BLOCK / PER_WORD * STRIP + column % STRIP));
#endif
  bits.words >>= WIDTH_B < PER_WORD ? field_start(depth % PER_WORD) : 0;
  bits.scales = TO_MATH(4, LOAD_SCALES(4, record, column % STRIP));
  return bits;
}

static INLINED MATH(4) unpack_columns(fetched_columns bits, uint nth) {
  return bits.scales * MATH_INTEGERS(4, bits.words, nth);
}
#endif
