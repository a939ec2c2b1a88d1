/* qgemm with many rows is a product in which b is the weights. These hooks let gemm's kernels read
   them packed, a word at a time: see "Hooks" in algebra/gemm_common.cl. */
#include "common/lanes.cl"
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

static INLINED fetched_b fetch_b(global const storage *packed, extras more, index_t column,
                                 index_t depth, bool is_wanted) {
  global const uint *record =
      (global const uint *)packed + (strip_start(column, more.blocks) + depth / BLOCK * RECORD);
  fetched_b bits = {0, 0};
  if (is_wanted) {
    bits.word = record[depth % BLOCK / PER_WORD * STRIP + column % STRIP];
    bits.word >>= WIDTH_B < PER_WORD ? field_start(depth % PER_WORD) : 0;
    bits.scale = ((global const ushort *)scales_of(record))[column % STRIP];
  }
  return bits;
}

static INLINED REAL(WIDTH_B) unpack_b(fetched_b bits) {
  real integers[WIDTH_B];
  UNROLLED for (uint nth = 0; nth < WIDTH_B; nth++) {
    integers[nth] = INTEGERS(1, bits.word, nth);
  }
  return unpack1(bits.scale) * GATHER(WIDTH_B, integers, 0, 1);
}
