/* What gemm's tuned and tensor kernels share. Each computes c = alpha op(a) op(b) + beta c0, where
   op(a) is m x k, op(b) is k x n, and all matrices are row-major.

                          n                Both operands are treated alike, as *lines* of k terms:
                   +----+----+----+        op(a)'s rows and op(b)'s columns. An element's *depth* is
           op(b) k |    |####|    |        its position along K.
                   +----+----+----+
           k                               The launch's first axis has a group for each *tile* of c.
       +--------+  +----+----+----+        A group walks along K in *slices* of TILE_K terms.
       |        |  |    |    |    |
     m +--------+  +----+----+----+        The second axis splits K into *spans* (split-K), where c
       |########|  |    |tile|    |        has too few tiles to fill the device. Each span then
       +--------+  +----+----+----+        writes a matrix of partial sums, and gemm_finish adds
         op(a)            c                these up.

   gemm_record, in src/benchmarks/algebra/gemm_launch.c, gives all four kernels these arguments:

   a, b, c0, c        With PARTIALS, c is the stack of partial sums, without alpha and beta
   m, n, k            The product's size
   pitch_a, pitch_b   Elements from one stored row to the next
   height, width      A group's rows and columns of c. GPU kernels use TILE_M and TILE_N instead
   span               Terms for each group: k, or a multiple of TILE_K
   alpha, beta        The factors

   It also sets these:

   -D name       Meaning                                       Values   From
   TRANS_A       a is stored as k x m                          0, 1     parameter trans_a
   TRANS_B       b is stored as n x k                          0, 1     parameter trans_b
   HAS_C0        c0 is read                                    0, 1     parameter beta is not 0
   PARTIALS      gemm_finish makes the result                  0, 1     knob splits
   FINISH_WIDTH  Elements for each work-item of gemm_finish;   1, 2, 4  the size
                 divides m x n, and with hooks n

   Hooks

   Other benchmarks run the tuned and half kernels through gemm_record_product, in
   src/benchmarks/algebra/gemm_product.h. Each may name a file of hooks, which is compiled ahead of
   the kernels, and may define any of the following. network/conv_layer_hooks.cl is an example.

   1. More arguments, which follow beta, and reach the other hooks in a struct:

        #define EXTRA_PARAMETERS global const storage *restrict bias, index_t rows
        #define EXTRA_VALUES bias, rows
        typedef struct { global const storage *bias; index_t rows; } extras;

   2. The loads of a, or likewise of b, where the host sets HOOKED_A or HOOKED_B to 1. They come in
      two steps, so that a GPU can compute while the bits are on their way:

        typedef ... fetched_a;
        fetched_a fetch_a(global const storage *a, extras more, index_t line, index_t depth,
                          bool is_wanted);
        MATH(WIDTH_A) unpack_a(fetched_a bits);     MATH is in common/math_type.cl

      Together they give the WIDTH_A terms of that line from that depth, a multiple of WIDTH_A.
      WIDTH_A is a power of two, up to the host's gemm_hooks.width_a. Without is_wanted, line and
      depth may lie outside the operand: nothing may be read, and the terms must be zeros.

   3. What is stored in place of whole sums, in the kernel that has them. alpha must be 1, and beta
   0:

        #define FINISHED(width, sums, more, column) ...

      It takes a REAL(width) of sums from one row of c, and gives another. `column` is the first
      one's, and a multiple of `width`. It is a macro because a kernel may use several widths.

   4. With the loads of b, and if FOUR_COLUMNS is defined, those of four columns at once:

        typedef ... fetched_columns;
        fetched_columns fetch_columns(global const storage *b, operand_image image, extras more,
                                      index_t column, index_t depth);
        MATH(4) unpack_columns(fetched_columns bits, uint nth);

      They give the nth of the WIDTH_B terms from that depth. `column` is a multiple of 4 below n.
      With READS_IMAGE they read the image that gemm_hooks.record_image made. */
#ifndef GEMM_COMMON_CL
#define GEMM_COMMON_CL

#include "common/lanes.cl"

/* Whether an operand's lines are contiguous in memory. */
enum { ALONG_K_A = !TRANS_A, ALONG_K_B = TRANS_B };

/* What stands in for the hooks that are not defined. */
#ifdef EXTRA_PARAMETERS
#define AND_EXTRA_PARAMETERS , EXTRA_PARAMETERS
#else
#define AND_EXTRA_PARAMETERS
#define EXTRA_VALUES 0
typedef struct {
  int unused;
} extras;
#endif

#ifndef FINISHED
#define FINISHED(width, sums, more, column) (sums)
#endif

#ifndef HOOKED_A
#define HOOKED_A 0
#define HOOKED_B 0
#endif

/* An operand in global memory. */
typedef struct {
  global const storage *data;
  index_t lines; /* m or n */
  index_t pitch;
  bool along_k; /* ALONG_K_A or ALONG_K_B */
} matrix;

static INLINED index_t offset_of(matrix x, index_t line, index_t depth) {
  return x.along_k ? line * x.pitch + depth : depth * x.pitch + line;
}

/* The same in a pointer's width. Added to a pointer on its own, a constant offset of this kind
   folds into the load instruction, which a 32-bit sum that might wrap does not. */
static INLINED size_t long_offset_of(matrix x, size_t line, size_t depth) {
  return x.along_k ? line * x.pitch + depth : depth * x.pitch + line;
}

/* Keeps a load of `width` elements inside the operand. Lines past the edge repeat the last ones,
   which is harmless because their sums are never stored. */
static INLINED index_t clamp_line(matrix x, index_t line, uint width) {
  return min(line, x.lines - (x.along_k ? 1 : width));
}

/* The terms that a group sums. */
typedef struct {
  index_t start, end;
  index_t tail; /* the start of the last slice, the only one that can be short */
} k_range;

static INLINED k_range group_terms(index_t k, index_t span) {
  const index_t start = (index_t)get_group_id(1) * span, end = min(start + span, k);
  const k_range terms = {start, end, (end - 1) / TILE_K * TILE_K};
  return terms;
}

/* alpha x sums + beta x old. Without a c0, `old` is not evaluated. */
#define SCALED(alpha, sums, beta, old)                                                             \
  (HAS_C0 ? (alpha) * (sums) + (beta) * (old) : (alpha) * (sums))

#if PARTIALS
#define result real

/* Adds up the partial sums of all spans. `count` is m x n. */
kernel void gemm_finish(global const real *restrict partials, global const storage *restrict c0,
                        global storage *restrict c, index_t count, index_t n, index_t spans,
                        real alpha, real beta AND_EXTRA_PARAMETERS) {
  const extras more = {EXTRA_VALUES};
  const index_t at = (index_t)get_global_id(0) * FINISH_WIDTH;
  if (at >= count)
    return;
  REAL(FINISH_WIDTH) sums = 0;
  _Pragma("unroll 8") for (index_t each = 0; each < spans; each++) {
    sums += *(global const REAL(FINISH_WIDTH) *)(partials + each * count + at);
  }
  sums = FINISHED(FINISH_WIDTH, sums, more, at % n);
  STORE_ALIGNED(FINISH_WIDTH, SCALED(alpha, sums, beta, LOAD_ALIGNED(FINISH_WIDTH, c0, at)), c, at);
}
#else
#define result storage
#endif

/* Where a group's sums go. */
typedef struct {
  global const storage *c0;
  global result *c;
  index_t m, n;
  real alpha, beta;
} output;

/* c, or with PARTIALS the matrix of the group's span. */
static INLINED global result *output_matrix(output out) {
  return PARTIALS ? out.c + (index_t)get_group_id(1) * out.m * out.n : out.c;
}

/* For kernels that store each sum once, WIDTH_C at a time. */
#ifdef WIDTH_C

/* The sums as store_sums takes them. Partial sums are left for gemm_finish. */
static INLINED REAL(WIDTH_C) finished(REAL(WIDTH_C) sums, extras more, size_t column) {
  return PARTIALS ? sums : FINISHED(WIDTH_C, sums, more, column);
}

/* `at` is an offset in c, and a multiple of WIDTH_C. */
static INLINED void store_sums(output out, REAL(WIDTH_C) sums, size_t at) {
#if PARTIALS
  *(global REAL(WIDTH_C) *)(output_matrix(out) + at) = sums;
#else
  STORE_ALIGNED(WIDTH_C, SCALED(out.alpha, sums, out.beta, LOAD_ALIGNED(WIDTH_C, out.c0, at)),
                out.c, at);
#endif
}
#endif

/* For kernels whose tiles have a fixed size. */
#ifdef TILE_M
typedef struct {
  index_t row, column;
} corner;

/* The nth of `down` x `across` tiles, counted in tiles. They are numbered column by column within
   bands of rows, so that groups that run together share both operands in the cache. */
static INLINED corner nth_tile(uint nth, uint down, uint across, uint band) {
  const uint top = nth / (band * across) * band;
  const uint height = min(band, down - top), rest = nth - top * across;
  const corner tile = {top + rest % height, rest / height};
  return tile;
}

/* The first row and column of the group's tile. */
corner tile_corner(index_t m, index_t n) {
  const corner tile =
      nth_tile(get_group_id(0), (m + TILE_M - 1) / TILE_M, (n + TILE_N - 1) / TILE_N, 8);
  const corner first = {tile.row * TILE_M, tile.column * TILE_N};
  return first;
}
#endif

#endif
