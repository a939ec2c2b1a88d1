/* What the kernels for thin products share: those where c has at most 8 rows, or 8 columns, so that
   reading the other operand takes all the time. gemm_common.cl has the arguments, and defines line,
   depth, slice and span.

   The operand with those FEW lines is `few`, and the other is `many`. Each element of `many` is
   read once, in the order of memory. A group takes TILE_LINES of its lines.

   src/benchmarks/algebra/gemm_thin.c sets these:

   -D name     Knob    Meaning, and legal values
   FEW_IS_A            1 if `few` is a, and 0 if it is b
   FEW                 Its lines: 1 to 8
   TILE_LINES          Lines of `many` for a group
   WIDTH       width   Elements in a load of `many`
   WIDTH_C             Always 1 */
#include "algebra/gemm_common.cl"

enum {
  ALONG_K_FEW = FEW_IS_A ? ALONG_K_A : ALONG_K_B,
  ALONG_K_MANY = FEW_IS_A ? ALONG_K_B : ALONG_K_A
};

/* Rows are never padded for these kernels, so the pitch follows from the size. */
static INLINED matrix few_operand(global const storage *a, global const storage *b, index_t k) {
  const matrix few = {FEW_IS_A ? a : b, FEW, ALONG_K_FEW ? k : FEW, ALONG_K_FEW};
  return few;
}

static INLINED matrix many_operand(global const storage *a, global const storage *b, output out,
                                   index_t k) {
  const index_t lines = FEW_IS_A ? out.n : out.m;
  const matrix many = {FEW_IS_A ? b : a, lines, ALONG_K_MANY ? k : lines, ALONG_K_MANY};
  return many;
}

/* Stores the sum for the nth line of `few` and this line of `many`. */
static INLINED void store_sum(output out, extras more, real sum, uint nth, index_t line) {
  const index_t row = FEW_IS_A ? nth : line, column = FEW_IS_A ? line : nth;
  store_sums(out, finished(sum, more, column), row * out.n + column);
}
