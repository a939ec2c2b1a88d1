/* Copies gemm's operands, in fp16 or fp64, into rows padded with zeros, which the matrix units'
   kernels load faster. A group of 256 writes 1024 adjacent words of 8 bytes: the first groups of a,
   and the others of b. It takes no -D names. */
#include "common/types.cl"

#ifdef PRECISION_FP16
typedef ushort element_bits;
#else
typedef ulong element_bits;
#endif

enum { WORD_ELEMENTS = 8 / sizeof(element_bits), ALIGN_GROUP = 256, ALIGN_WORDS = 4 };

/* One word of the copy, whose rows have `pitch` elements. The original's have `length`. */
static INLINED ulong padded_word(global const element_bits *from, index_t at, index_t length,
                                 index_t pitch, bool is_aligned) {
  const index_t row = at * WORD_ELEMENTS / pitch, column = at * WORD_ELEMENTS % pitch;
  if (is_aligned) {
    const ulong bits =
        *(global const ulong *)(from + row * length + min(column, length - WORD_ELEMENTS));
    return column < length ? bits : 0;
  }
  ulong bits = 0;
  UNROLLED for (uint lane = 0; lane < WORD_ELEMENTS; lane++) {
    const ulong element = from[row * length + min(column + lane, length - 1)];
    bits |= (column + lane < length ? element : 0) << 16 * lane;
  }
  return bits;
}

/* No load is behind a branch, so that all are in flight together. */
static INLINED void align(global const element_bits *from, global ulong *to, index_t first,
                          index_t count, index_t length, index_t pitch, bool is_aligned) {
  ulong words[ALIGN_WORDS];
  UNROLLED for (uint each = 0; each < ALIGN_WORDS; each++) {
    words[each] =
        padded_word(from, min(first + each * ALIGN_GROUP, count - 1), length, pitch, is_aligned);
  }
  UNROLLED for (uint each = 0; each < ALIGN_WORDS; each++) {
    if (first + each * ALIGN_GROUP < count)
      to[first + each * ALIGN_GROUP] = words[each];
  }
}

/* The counts are of words. One launch serves both operands, since a launch costs more than a small
   copy. */
kernel FIXED_GROUP(ALIGN_GROUP,
                   1) void gemm_align(global const element_bits *a, global ulong *new_a,
                                      index_t count_a, index_t length_a, index_t pitch_a,
                                      global const element_bits *b, global ulong *new_b,
                                      index_t count_b, index_t length_b, index_t pitch_b) {
  const index_t words = ALIGN_GROUP * ALIGN_WORDS, groups_a = (count_a + words - 1) / words;
  const bool is_a = get_group_id(0) < groups_a;
  const index_t first = (get_group_id(0) - (is_a ? 0 : groups_a)) * words + get_local_id(0);
  global const element_bits *from = is_a ? a : b;
  global ulong *to = is_a ? new_a : new_b;
  const index_t count = is_a ? count_a : count_b, length = is_a ? length_a : length_b,
                pitch = is_a ? pitch_a : pitch_b;
  if (length % WORD_ELEMENTS == 0)
    align(from, to, first, count, length, pitch, true);
  else
    align(from, to, first, count, length, pitch, false);
}
