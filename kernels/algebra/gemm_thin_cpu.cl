/* A thin product on a CPU: see gemm_thin.cl.

   A group is one work-item. For each slice of K, it copies `few` to local memory, and then streams
   its lines of `many` past that, adding to totals in local memory. Vectors run along the stored
   rows:

     stored along K                        stored across K
     BLOCK lines at a time, each as a      BLOCK vectors of lines at a time, from TILE_K rows;
     dot product of vectors                each element of `few` is broadcast

   The registers hold the sums of BLOCK x PART vectors. Where FEW is more than PART, each block is
   multiplied in several passes, while the cache still has it.

   gemm_thin.c also sets these:

   -D name  Knob     Meaning, and legal values
   BLOCK    columns  Vectors of `many` in a step
   PART     rows     Lines of `few` in a pass
   TILE_K            Terms in a slice: many where `many` is stored along K, and else a few rows

   TILE_LINES is a whole number of blocks. Stored across K, `many` has at least WIDTH lines. */
#include "algebra/gemm_thin.cl"

typedef REAL(WIDTH) real_vector;

enum {
  PASSES = (FEW + PART - 1) / PART,
  FEW_PITCH = TILE_K + 16, /* the padding puts the lines in different cache sets */
  TOTALS_PITCH = (TILE_LINES + 31) / 16 * 16
};

/* Past FEW it repeats the last line, whose sums are not stored. */
static INLINED void pack_few(local real *packed, matrix few, index_t from, uint depth) {
  for (uint nth = 0; nth < PASSES * PART; nth++)
    for (size_t term = 0; term < depth; term++)
      packed[nth * FEW_PITCH + term] =
          LOAD(1, few.data, long_offset_of(few, min(nth, FEW - 1u), from + term));
}

/* With one line in `few`, the hardware's prefetcher keeps up. With more, the arithmetic hides the
   next loads from it, so the kernel prefetches into L1: this many bytes, over all the stored rows
   that it reads side by side. The figure is the best of a sweep on a Zen 5. */
enum { PREFETCHED_BYTES = 8192 };

/* How far ahead to prefetch in each of `rows` stored rows, which have `left` more elements to read
   out of `length`. Past their end, that is at the start of the rows that follow. */
static INLINED size_t distance_ahead(matrix many, uint rows, size_t left, size_t length) {
  const size_t distance = PREFETCHED_BYTES / sizeof(storage) / rows;
  return distance < left ? distance : distance + (size_t)rows * many.pitch - length;
}

/* One pass over BLOCK lines that are stored along K, from line `first`. */
static INLINED void add_dot_products(local real *totals, local const real *packed, matrix many,
                                     index_t first, index_t from, uint depth, uint pass) {
  global const storage *lines[BLOCK];
  real_vector sums[PART][BLOCK] = {{0}};
  UNROLLED for (uint each = 0; each < BLOCK; each++) {
    lines[each] = many.data + offset_of(many, clamp_line(many, first + each, 1), from);
  }
  /* Only the first of several passes would wait for memory, so they share the prefetching of the
     next lines instead. */
  const size_t share = (size_t)BLOCK * many.pitch + pass * depth / PASSES;
  size_t term = 0;
  for (; term + WIDTH <= depth; term += WIDTH) {
    const size_t ahead = distance_ahead(many, BLOCK, depth - term, depth);
    real_vector values[BLOCK];
    UNROLLED for (uint each = 0; each < BLOCK; each++) {
      if (PASSES > 1)
        READ_NEXT_TILE(lines[each] + share + term / PASSES);
      else if (FEW > 1)
        ASK_FOR_LINE((size_t)(lines[each] + term + ahead), 3);
      values[each] = LOAD(WIDTH, lines[each], term);
    }
    UNROLLED for (uint nth = 0; nth < PART; nth++) {
      const real_vector factors = *(local const real_vector *)(packed + nth * FEW_PITCH + term);
      UNROLLED for (uint each = 0; each < BLOCK; each++) {
        sums[nth][each] += factors * values[each];
      }
    }
  }
  UNROLLED for (uint nth = 0; nth < PART; nth++) {
    UNROLLED for (uint each = 0; each < BLOCK; each++) {
      totals[nth * TOTALS_PITCH + each] += FOLD(WIDTH, ADD, sums[nth][each]);
    }
  }
  for (; term < depth; term++)
    for (uint nth = 0; nth < PART; nth++)
      for (uint each = 0; each < BLOCK; each++)
        totals[nth * TOTALS_PITCH + each] +=
            packed[nth * FEW_PITCH + term] * LOAD(1, lines[each], term);
}

/* One pass over BLOCK vectors of lines that are stored across K. A vector that would stick out of
   the operand is shifted back inside. */
static INLINED void add_scaled_rows(local real *totals, local const real *packed, matrix many,
                                    index_t first, index_t from, uint depth, size_t ahead) {
  real_vector sums[PART][BLOCK];
  UNROLLED for (uint each = 0; each < PART * BLOCK; each++) {
    sums[each / BLOCK][each % BLOCK] =
        ((local real_vector *)(totals + each / BLOCK * TOTALS_PITCH))[each % BLOCK];
  }
  global const storage *row = many.data + offset_of(many, 0, from);
  _Pragma("unroll 4") for (size_t term = 0; term < depth; term++, row += many.pitch) {
    real_vector values[BLOCK];
    UNROLLED for (uint each = 0; each < BLOCK; each++) {
      if (FEW > 1)
        ASK_FOR_LINE((size_t)(row + first + ahead + each * WIDTH), 3);
      values[each] = LOAD(WIDTH, row, clamp_line(many, first + each * WIDTH, WIDTH));
    }
    UNROLLED for (uint nth = 0; nth < PART; nth++) {
      UNROLLED for (uint each = 0; each < BLOCK; each++) {
        sums[nth][each] += packed[nth * FEW_PITCH + term] * values[each];
      }
    }
  }
  UNROLLED for (uint each = 0; each < PART * BLOCK; each++) {
    ((local real_vector *)(totals + each / BLOCK * TOTALS_PITCH))[each % BLOCK] =
        sums[each / BLOCK][each % BLOCK];
  }
}

kernel FIXED_GROUP(1, 1) void gemm_thin(global const storage *restrict a,
                                        global const storage *restrict b,
                                        global const storage *restrict c0,
                                        global result *restrict c, index_t m, index_t n, index_t k,
                                        index_t pitch_a, index_t pitch_b, index_t height,
                                        index_t width, index_t span, real alpha,
                                        real beta AND_EXTRA_PARAMETERS) {
  local real packed[PASSES * PART * FEW_PITCH] __attribute__((aligned(128)));
  local real totals[PASSES * PART * TOTALS_PITCH] __attribute__((aligned(128)));
  const output out = {c0, c, m, n, alpha, beta};
  const extras more = {EXTRA_VALUES};
  const matrix few = few_operand(a, b, k), many = many_operand(a, b, out, k);
  const index_t most = FEW_IS_A ? width : height, tile = (index_t)get_group_id(0) * most;
  const uint lines = min(many.lines - tile, most),
             block_lines = ALONG_K_MANY ? BLOCK : BLOCK * WIDTH;
  const k_range terms = group_terms(k, span);

  for (size_t nth = 0; nth < PASSES * PART; nth++)
    for (size_t line = 0; line < (lines + block_lines - 1) / block_lines * block_lines; line++)
      totals[nth * TOTALS_PITCH + line] = 0;
  for (index_t from = terms.start; from < terms.end; from += TILE_K) {
    const uint depth = min(terms.end - from, (index_t)TILE_K);
    pack_few(packed, few, from, depth);
    for (uint line = 0; line < lines; line += block_lines) {
      const size_t ahead = distance_ahead(many, TILE_K, lines - line, lines);
      UNROLLED for (uint pass = 0; pass < PASSES; pass++) {
        local real *to = totals + pass * PART * TOTALS_PITCH + line;
        local const real *factors = packed + pass * PART * FEW_PITCH;
        if (ALONG_K_MANY)
          add_dot_products(to, factors, many, tile + line, from, depth, pass);
        else if (depth == TILE_K) /* a constant, for which the loop unrolls whole */
          add_scaled_rows(to, factors, many, tile + line, from, TILE_K, ahead);
        else
          add_scaled_rows(to, factors, many, tile + line, from, depth, ahead);
      }
    }
  }
  /* The totals of a shifted vector lie further on by as much as it was shifted. */
  const index_t whole = ALONG_K_MANY ? many.lines : many.lines / WIDTH * WIDTH;
  for (uint line = 0; line < lines; line++) {
    const uint place = tile + line < whole ? line : line + WIDTH - many.lines % WIDTH;
    for (uint nth = 0; nth < FEW; nth++)
      store_sum(out, more, totals[nth * TOTALS_PITCH + place], nth, tile + line);
  }
}
