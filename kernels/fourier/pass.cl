/* Where the lines of a pass lie. A pass is one launch, which reads, transforms and writes every
   line once; stage.cl explains the other terms. The kernels are pass_gpu.cl, pass_cpu.cl and
   line_cpu.cl.

   The first of several passes along an axis REORDERS: it stores each line contiguously, and the
   lines in digit-reversed order, with a digit for each later pass. Each later pass merges LENGTH
   transforms of PRIOR_SPAN points in place, so no scratch buffer is needed. For 12 points in two
   passes, with each point marked by its line:

     pass 1 reads x   a b c a b c a b c a b c    LENGTH 4, STRIDE 3, REORDERS
           writes y   a a a a b b b b c c c c
     pass 2, on y     e f g h e f g h e f g h    LENGTH 3, STRIDE 4, PRIOR_SPAN 4

   A pass that CONVOLVES does all of Bluestein's algorithm (see bluestein.c) on lines of POINTS
   points, which it pads to LENGTH.

   pass_program.c sets these, from the passes that passes.c plans. Those of stage.cl apply too.

   -D name       Meaning                                                 Values
   POINTS        Points of a line in memory                              LENGTH, or half at most
   STRIDE        The distance between a line's points in the source      1 up
   INNER         The distance between neighbours on the axis             1, or an image's width
   REORDERS      Whether lines lie otherwise in the target               0, 1
   IN_PLACE      Whether it reads y instead of x                         0, 1
   ROWS          Rows, or stacks, that it stores in digit-reversed       1 unless it REORDERS
                 order, ready for the columns' passes
   CHIRP, FILTER Where those start in the table, if it CONVOLVES
   LATER_PASSES  In the source's first lines: the array below */
#ifndef FOURIER_PASS_CL
#define FOURIER_PASS_CL

#include "fourier/memory.cl"
#include "fourier/stage.cl"

#define TARGET_STRIDE (REORDERS ? INNER : STRIDE)
#define CONVOLVES (POINTS < LENGTH)

/* The lengths of the later passes, from the last one back: along this axis, and along the next. */
constant uint later_passes[][2] = {LATER_PASSES};
enum { THIS_AXIS, NEXT_AXIS };

FORCE_INLINE uint reverse_digits(uint value, uint axis) {
  uint reversed = 0;
  UNROLLED for (uint pass = 0; pass < sizeof later_passes / sizeof *later_passes; pass++) {
    reversed = reversed * later_passes[pass][axis] + value % later_passes[pass][axis];
    value /= later_passes[pass][axis];
  }
  return reversed;
}

/* Where a line starts in the source, in reals. Transforms start `hop` points apart there. */
FORCE_INLINE index_t line_source(index_t line, index_t hop) {
  return 2 * (line / STRIDE * (REORDERS ? hop : (index_t)STRIDE * POINTS) + line % STRIDE);
}

/* Where a line starts in y, in reals. */
FORCE_INLINE index_t line_target(index_t line) {
  if (!REORDERS)
    return line_source(line, 0);
  const index_t row = ROWS > 1 ? reverse_digits(line / STRIDE, NEXT_AXIS) : line / STRIDE;
  const uint piece = reverse_digits(line % STRIDE / INNER, THIS_AXIS);
  return 2 * ((row * STRIDE + piece * INNER) * POINTS + line % INNER);
}

/* load_twiddles for a line, or for WIDTH neighbouring ones. */
FORCE_INLINE stage_twiddles line_twiddles(global const real *roots, uint stage, index_t line,
                                          uint k) {
  return load_twiddles(roots, stage, line / INNER % PRIOR_SPAN, k,
                       INNER == 1 ? PRIOR_BY_LANE : SAME_IN_ALL_LANES);
}

#endif
