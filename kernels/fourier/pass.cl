/* One trip through global memory: a transform of each of many lines of LENGTH points, which are
   STRIDE apart. INNER is the distance between neighbours along the axis.

   An axis begins with a pass that SORTS: it stores each line in one piece, and the lines in
   bit-reversed order. Each later pass joins LENGTH transforms of DONE points, IN_PLACE on y, so no
   scratch is needed. With ROW_BITS the rows of an image are sorted too, ready for its columns.

   A pass over rows can begin the columns too: its line is then a stack of rows, evenly spread over
   the image. HEAD_BITS levels along the rows come first, then those across, then the TAIL_BITS that
   are left, so that neighbours in the line are neighbours in memory both before and after.

   Within a line, stages of POINTS points run in registers. Only the last may have fewer levels. */
#ifndef FOURIER_PASS_CL
#define FOURIER_PASS_CL

#include "fourier/core.cl"

#define LENGTH (1u << LENGTH_BITS)
#define POINTS (1u << POINT_BITS)
#define STRIDE (1u << STRIDE_BITS)
#define INNER (1u << INNER_BITS)
#define DONE (SORTS ? 1 : STRIDE / INNER)
#define LEVELS(stage) ((stage) < STAGES - 1 ? POINT_BITS : LENGTH_BITS - (stage)*POINT_BITS)
/* The length of the transforms that a stage joins, within the line. */
#define SPAN(stage) (1u << (stage)*POINT_BITS)
/* With fewer levels, the registers take turns among several frequencies k, this far apart. */
#define SHARES(stage) (POINTS >> LEVELS(stage))
#define SPACING(stage) (SPAN(stage) / SHARES(stage))

/* The frequency that a register holds after a stage, less that of register 0. */
FOLDED uint frequency(uint stage, uint at) {
  return at % SHARES(stage) * SPACING(stage) +
         reverse(at / SHARES(stage), LEVELS(stage)) * SPAN(stage);
}

#define COLUMN_BITS (LENGTH_BITS - STACK_BITS)
#define HEAD_BITS (STACK_BITS ? COLUMN_BITS / 2 : 0)
#define TAIL_BITS (STACK_BITS ? COLUMN_BITS - HEAD_BITS : 0)

/* The two parts of a position in a stack, whose row lies above its lowest `bits` bits. */
FOLDED uint row_part(uint position, uint bits) {
  return (position >> bits) % (1u << STACK_BITS);
}

FOLDED uint column_part(uint position, uint bits) {
  return (position >> STACK_BITS >> bits << bits) + position % (1u << bits);
}

/* The part of frequency k that lies along the axis of the level that joins `span` points. */
FOLDED uint on_axis(uint span, uint k) {
  return row_part(span, HEAD_BITS) ? row_part(k, HEAD_BITS) : column_part(k, HEAD_BITS);
}

/* Where a line starts, counted in reals. */
FOLDED index_t line_source(index_t line, index_t hop) {
  return 2 * (line / STRIDE * (SORTS ? hop : STRIDE * LENGTH) + line % STRIDE);
}

FOLDED index_t line_target(index_t line) {
  if (!SORTS)
    return line_source(line, 0);
  const index_t row = ROW_BITS ? reverse(line / STRIDE, ROW_BITS) : line / STRIDE;
  const uint piece = reverse(line % STRIDE / INNER, STRIDE_BITS - INNER_BITS);
  return 2 * ((row * STRIDE + piece * INNER) * LENGTH + line % INNER);
}

#define SOURCE (IN_PLACE ? y : x)
#define TARGET_STRIDE (SORTS ? INNER : STRIDE)

#define HAS_ROOTS(stage) ((stage) > 0 || DONE > 1)

FOLDED point level_root(global const real *restrict roots, uint span, index_t line, uint k) {
  return root(roots, DONE * on_axis(span, span), line / INNER % DONE + DONE * on_axis(span, k),
              INNER == 1 ? DONE > 1 : false);
}

/* Declares the roots for frequency k of the transforms that a stage joins: one for each level. */
#define FETCH_ROOTS(stage, line, k)                                                                \
  point level_roots[POINT_BITS + 1];                                                               \
  UNROLLED for (uint level = 0; level < LEVELS(stage); level++) level_roots[level] =               \
      HAS_ROOTS(stage) ? level_root(roots, SPAN(stage) << level, line, k) : make_point(1, 0)

/* The angle between the factor for register `at` and its level's root. */
FOLDED uint angle(uint stage, uint level, uint at) {
  const uint span = SPAN(stage) << level;
  return on_axis(span, frequency(stage, at) % span) * HALF_TURN / on_axis(span, span);
}

/* Transforms `held` in place: time in natural order, frequency in bit-reversed order. Each factor
   is the level's root times a constant, so no error builds up in the factors. */
#define BUTTERFLIES(stage, held)                                                                   \
  UNROLLED for (uint level = 0; level < LEVELS(stage); level++) {                                  \
    UNROLLED for (uint pair = 0; pair < POINTS / 2; pair++) {                                      \
      const uint gap = POINTS / 2 >> level, a = pair + pair / gap * gap, b = a + gap;              \
      const uint steps = angle(stage, level, a);                                                   \
      if (HAS_ROOTS(stage) || steps % QUARTER_TURN) {                                              \
        const point factor = turn(level_roots[level], steps);                                      \
        BUTTERFLY(held[a], held[b], factor);                                                       \
      } else {                                                                                     \
        const point turned = turn(held[b], steps);                                                 \
        held[b] = make_point(held[a].re - turned.re, held[a].im - turned.im);                      \
        held[a] = make_point(held[a].re + turned.re, held[a].im + turned.im);                      \
      }                                                                                            \
    }                                                                                              \
  }

/* Calls STAGE(0), STAGE(1) and so on, with constants. */
#define EACH_STAGE(STAGE) JOIN(STAGES_, STAGES)(STAGE)
#define STAGES_1(STAGE) STAGE(0)
#define STAGES_2(STAGE) STAGES_1(STAGE) STAGE(1)
#define STAGES_3(STAGE) STAGES_2(STAGE) STAGE(2)
#define STAGES_4(STAGE) STAGES_3(STAGE) STAGE(3)
#define STAGES_5(STAGE) STAGES_4(STAGE) STAGE(4)
#define STAGES_6(STAGE) STAGES_5(STAGE) STAGE(5)

#endif
