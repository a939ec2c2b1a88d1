/* The indexing and the butterflies of one pass of a decimation-in-time FFT. The kernels that use
   them are pass_gpu.cl, pass_cpu.cl and line_cpu.cl.

     level  One round of radix-2 butterflies. It merges transforms of `span` points in pairs.
     stage  RADIX_BITS levels on a block of RADIX points in registers. The last may have fewer.
     line   LENGTH points, STRIDE apart, that go through STAGES stages together.
     pass   One launch, which reads, transforms and writes every line once.

   The first pass along an axis REORDERS: it stores each line contiguously, and the lines in
   bit-reversed order. Each later pass merges LENGTH transforms of PRIOR_SPAN points in place, so no
   scratch buffer is needed. For 16 points in two passes, with each point marked by its line:

     pass 1 reads x   a b c d a b c d a b c d a b c d    LENGTH 4, STRIDE 4, REORDERS
           writes y   a a a a c c c c b b b b d d d d
     pass 2, on y     e f g h e f g h e f g h e f g h    LENGTH 4, STRIDE 4, PRIOR_SPAN 4

   On a GPU, a pass over an image's rows can do the first levels of the columns too. Its line is
   then a stack of rows, evenly spread over the image. HEAD_BITS levels along the rows come first,
   then STACK_BITS across them, then the other TAIL_BITS along them. That order keeps neighbours in
   the line neighbours in memory, both when loading and when storing.

   pass_program.c sets these, from the passes that passes.c plans. See also twiddle.cl.

   -D name      Meaning                                                Values   Knob
   LENGTH_BITS  log2 of the points in a line                           0 to 15  `length`, at most
   RADIX_BITS   log2 of the points in a register block                 0 to 6   `radix`, at most
   STAGES       LENGTH_BITS / RADIX_BITS, rounded up                   1 to 6
   STRIDE_BITS  log2 of the distance between a line's source points    0 up
   INNER_BITS   log2 of the distance between neighbours on the axis    0, or an image's width
   REORDERS     Whether this is the first pass along its axis          0, 1
   IN_PLACE     Whether it reads y instead of x                        0, 1
   ROW_BITS     log2 of the rows, or stacks, that it stores in         0 unless it REORDERS
                bit-reversed order, ready for the columns' passes
   STACK_BITS   log2 of the rows in a stack                            0 on a CPU */
#ifndef FOURIER_PASS_CL
#define FOURIER_PASS_CL

#include "fourier/twiddle.cl"

#define LENGTH (1u << LENGTH_BITS)
#define RADIX (1u << RADIX_BITS)
#define STRIDE (1u << STRIDE_BITS)
#define INNER (1u << INNER_BITS)
#define TARGET_STRIDE (REORDERS ? INNER : STRIDE)
#define PRIOR_SPAN (REORDERS ? 1 : STRIDE / INNER)
#define LAST_STAGE (STAGES - 1)

#define COLUMN_BITS (LENGTH_BITS - STACK_BITS)
#define HEAD_BITS (STACK_BITS ? COLUMN_BITS / 2 : 0)
#define TAIL_BITS (STACK_BITS ? COLUMN_BITS - HEAD_BITS : 0)

/* The kernels call each stage by its number, since a compiler may decline to unroll a loop with so
   large a body. */
#if STAGES > 6
#error The kernels call at most six stages.
#endif

/* Arrays travel in structs, because Vivante's compiler refuses a private array as an argument. */
typedef struct {
  point at[RADIX];
} register_block;

typedef struct {
  point of_level[RADIX_BITS + 1]; /* one spare, since RADIX_BITS can be 0 */
} stage_twiddles;

/* Loops over levels count to RADIX_BITS and skip the extra ones, so that they unroll fully even if
   a compiler optimises their function before it inlines it. */
FORCE_INLINE uint stage_levels(uint stage) {
  return stage < LAST_STAGE ? RADIX_BITS : LENGTH_BITS - stage * RADIX_BITS;
}

/* The length of the transforms that a stage merges, within the line. */
FORCE_INLINE uint stage_span(uint stage) {
  return 1u << stage * RADIX_BITS;
}

/* A stage with fewer levels fills its register block with several independent butterflies. */
FORCE_INLINE uint butterflies_per_block(uint stage) {
  return RADIX >> stage_levels(stage);
}

/* How far apart those butterflies' frequencies are. A block's first frequency is below this. */
FORCE_INLINE uint frequency_step(uint stage) {
  return stage_span(stage) / butterflies_per_block(stage);
}

/* The frequency in register `at` after a stage, relative to that in register 0. */
FORCE_INLINE uint frequency(uint stage, uint at) {
  const uint count = butterflies_per_block(stage);
  return at % count * frequency_step(stage) +
         reverse_bits(at / count, stage_levels(stage)) * stage_span(stage);
}

/* The row and the column of a position in a stack. The row's bits lie above the lowest `bits`. */
FORCE_INLINE uint stack_row(uint position, uint bits) {
  return (position >> bits) % (1u << STACK_BITS);
}

FORCE_INLINE uint stack_column(uint position, uint bits) {
  return (position >> STACK_BITS >> bits << bits) + position % (1u << bits);
}

/* The component of frequency k along the axis of the level that merges transforms of `span` points.
   Without stacks it is k. */
FORCE_INLINE uint on_axis(uint span, uint k) {
  return stack_row(span, HEAD_BITS) ? stack_row(k, HEAD_BITS) : stack_column(k, HEAD_BITS);
}

/* Where a line starts in the source, in reals. Transforms start `hop` points apart there. */
FORCE_INLINE index_t line_source(index_t line, index_t hop) {
  return 2 * (line / STRIDE * (REORDERS ? hop : STRIDE * LENGTH) + line % STRIDE);
}

/* Where a line starts in y, in reals. */
FORCE_INLINE index_t line_target(index_t line) {
  if (!REORDERS)
    return line_source(line, 0);
  const index_t row = ROW_BITS ? reverse_bits(line / STRIDE, ROW_BITS) : line / STRIDE;
  const uint piece = reverse_bits(line % STRIDE / INNER, STRIDE_BITS - INNER_BITS);
  return 2 * ((row * STRIDE + piece * INNER) * LENGTH + line % INNER);
}

/* The first stage along an axis has only constant twiddles. */
FORCE_INLINE bool reads_table(uint stage) {
  return PRIOR_SPAN > 1 || stage > 0;
}

FORCE_INLINE point level_twiddle(global const real *restrict roots, uint span, index_t line,
                                 uint k) {
  return twiddle(roots, PRIOR_SPAN * on_axis(span, span),
                 line / INNER % PRIOR_SPAN + PRIOR_SPAN * on_axis(span, k),
                 INNER == 1 ? PRIOR_SPAN > 1 : false);
}

/* One twiddle for each level of a stage, for a block whose first frequency is k. */
FORCE_INLINE stage_twiddles load_twiddles(global const real *roots, uint stage, index_t line,
                                          uint k) {
  stage_twiddles twiddles;
  UNROLLED for (uint level = 0; level < RADIX_BITS; level++) {
    if (level >= stage_levels(stage))
      continue;
    twiddles.of_level[level] = reads_table(stage)
                                   ? level_twiddle(roots, stage_span(stage) << level, line, k)
                                   : make_point(1, 0);
  }
  return twiddles;
}

/* The angle from a level's twiddle to that of register `at`, in the steps of rotate_point. */
FORCE_INLINE uint twiddle_angle(uint stage, uint level, uint at) {
  const uint span = stage_span(stage) << level;
  return on_axis(span, frequency(stage, at) % span) * HALF_TURN / on_axis(span, span);
}

/* Does a stage's butterflies in place. Inputs are in natural order, and outputs in the order that
   `frequency` gives. Each twiddle is a table's entry times a constant, so no error accumulates as
   it would in a recurrence. */
FORCE_INLINE void transform_block(register_block *block, const stage_twiddles *twiddles,
                                  uint stage) {
  UNROLLED for (uint level = 0; level < RADIX_BITS; level++) {
    if (level >= stage_levels(stage))
      continue;
    UNROLLED for (uint pair = 0; pair < RADIX / 2; pair++) {
      const uint gap = RADIX / 2 >> level, first = pair + pair / gap * gap, second = first + gap;
      const uint steps = twiddle_angle(stage, level, first);
      const point a = block->at[first], b = block->at[second];
      if (reads_table(stage) || steps % QUARTER_TURN) {
        const butterfly_outputs out =
            butterfly(a, b, rotate_point(twiddles->of_level[level], steps));
        block->at[second] = out.difference;
        block->at[first] = out.sum;
      } else {
        /* A twiddle of 1 or -i needs no multiplication. */
        const point rotated = rotate_point(b, steps);
        block->at[second] = make_point(a.re - rotated.re, a.im - rotated.im);
        block->at[first] = make_point(a.re + rotated.re, a.im + rotated.im);
      }
    }
  }
}

#endif
