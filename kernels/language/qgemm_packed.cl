/* qgemm's weights as its tuned kernels read them, and the kernel that packs them so, once.

   Neighbouring columns lie side by side, so that a vector or a warp reads them together. A *strip*
   is 32 columns, and is stored as one *record* after another, one for each block along K:

                   column 0   column 1        column 31
                  +----------+----------+-   +----------+
     BITS rows    |  word    |  word    | .. |  word    |   weights 0 to 7, or to 3 with 8 bits
     of words     |  word    |  word    | .. |  word    |   the next ones
                  +----------+----------+-   +----------+
     one more     | 32 scales, in fp16 |

   A word's even weights fill its low 16 bits, and its odd ones the high, so one mask finds a pair.
   Each is stored with BIAS added. Columns past n have scales of zero.

   qgemm_format.cl has -D BITS. */
#ifndef QGEMM_PACKED_CL
#define QGEMM_PACKED_CL

#include "language/qgemm_format.cl"

#include "common/halves.cl"
#include "common/math_type.cl"

#if BITS == 4
#define PER_WORD 8 /* weights; a macro, since it names a vector's width */
#else
#define PER_WORD 4
#endif

enum {
  STRIP = 32,
  WORDS = BLOCK / PER_WORD,     /* of one column in a record */
  SCALES_START = WORDS * STRIP, /* in words, as is the next */
  RECORD = SCALES_START + STRIP / 2,
  BIAS = 1 << (BITS - 1),
  FIELD = (1 << BITS) - 1
};

/* Where a column's first record starts, in words. */
static INLINED index_t strip_start(index_t column, index_t blocks) {
  return column / STRIP * blocks * RECORD;
}

static INLINED global const half *scales_of(global const uint *record) {
  return (global const half *)(record + SCALES_START);
}

/* The scales of n columns, from a multiple of n within the strip. */
#define LOAD_SCALES(n, record, lane)                                                               \
  JOIN(unpack, n)(*(global const JOIN(packed, n) *)(scales_of(record) + (lane)))

/* The lowest bit of a word's nth weight. */
static INLINED uint field_start(uint nth) {
  return nth % 2 * 16 + nth / 2 * BITS;
}

/* The nth integer of each of n words, exactly, in two operations where a shift, a mask, a
   conversion and a subtraction would take four. The field stays where it is, as part of a float's
   fraction. An OR sets the other fields' bits, and the exponent that makes this field's lowest bit
   worth 1. Subtracting the same float with BIAS in the field leaves the integer. */
#define INTEGERS(n, words, nth)                                                                    \
  (WIDE(as_float, n)(((nth) % 2 ? (words) >> 16 : (words)&0xffff) | float_with_field(nth, 0)) -    \
   as_float(float_with_field(nth, BIAS)))

static INLINED uint float_with_field(uint nth, uint field) {
  const uint start = field_start(nth) % 16;
  return (127 + 23 - start) << 23 | (0xffff ^ FIELD << start) | field << start;
}

/* The same integers as MATH(n). A half's fraction has room only for a field in its lowest bits, but
   each shift and mask then serves two columns. */
#ifdef HALF_CHAIN
#define SHORTS_OF(n, words, nth) WIDE(convert_ushort, n)((nth) % 2 ? (words) >> 16 : (words))
#define IN_PAIRS(n, shorts) JOIN(as_, JOIN(PAIRS_OF_, n))(shorts)
#define PAIRS_OF_1 ushort
#define PAIRS_OF_2 uint
#define PAIRS_OF_4 uint2
#define PAIRS_OF_8 uint4
#define PAIRS_OF_16 uint8
#define MATH_INTEGERS(n, words, nth)                                                               \
  (UNPACK_MATH(n,                                                                                  \
               IN_PAIRS(n, SHORTS_OF(n, words, nth)) >> field_start(nth) % 16 & FIELD * 0x10001u | \
                   HALF_1024 * 0x10001u) -                                                         \
   UNPACK_MATH(1, HALF_1024 + BIAS))

enum { HALF_1024 = 0x6400 }; /* the bits of the half whose last place is worth 1 */
#else
#define MATH_INTEGERS(n, words, nth) INTEGERS(n, words, nth)
#endif

/* One word of the block of q that is `source`th in all. */
static INLINED uint packed_word(global const uchar *q, index_t source, uint word) {
  uint bits = 0;
  UNROLLED for (uint nth = 0; nth < PER_WORD; nth++) {
    bits |= (uint)(integer_at(q, source, word * PER_WORD + nth) + BIAS) << field_start(nth);
  }
  return bits;
}

/* A work-item packs one block of one column. The launch covers whole strips. */
kernel void qgemm_pack(global const uchar *q, global const ushort *scales, global uint *packed,
                       index_t n, index_t blocks) {
  const index_t item = get_global_id(0), lane = item % STRIP, block = item / STRIP % blocks;
  const index_t first = item / STRIP / blocks * STRIP, column = first + lane;
  if (first >= n)
    return;
  const index_t source = min(column, n - 1) * blocks + block;
  global uint *record = packed + strip_start(column, blocks) + block * RECORD;
  UNROLLED for (uint word = 0; word < WORDS; word++) {
    record[word * STRIP + lane] = packed_word(q, source, word);
  }
  ((global ushort *)(record + SCALES_START))[lane] = column < n ? scales[source] : 0;
}

#endif
