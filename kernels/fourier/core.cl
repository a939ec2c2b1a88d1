/* What all transforms share: complex numbers, the table of roots, and butterflies in registers.

   A `point` holds WIDTH complex numbers, one from each of WIDTH independent lines. */
#ifndef FOURIER_CORE_CL
#define FOURIER_CORE_CL

#include "common/types.cl"

/* Arguments that are constants must fold, or registers would be indexed at run time. */
#if __OPENCL_C_VERSION__ >= 120 /* OpenCL C 1.1 has neither this macro nor `static` */
#define FOLDED static inline __attribute__((always_inline))
#else
#define FOLDED __attribute__((always_inline))
#endif

typedef REAL(WIDTH) lanes;
typedef struct {
  lanes re, im;
} point;

FOLDED point make_point(lanes re, lanes im) {
  point made;
  made.re = re;
  made.im = im;
  return made;
}

FOLDED point multiply(point a, point b) {
  return make_point(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

/* The low `bits` bits of a value that has no others, in reverse order. From the usual shifts and
   masks, LLVM would make instructions that Oclgrind lacks. */
FOLDED uint reverse(uint value, uint bits) {
  uint reversed_bits = 1;
  UNROLLED for (uint size = 1; size < 32; size *= 2) {
    if (size < bits) {
      const uint twice = (1u << size) + 1;
      value ^= ((value ^ value >> size) & UINT_MAX / twice) * twice;
      reversed_bits = 2 * size;
    }
  }
  return value >> (reversed_bits - bits);
}

/* Shuffles of a pair of vectors, each one instruction. Most can only pick within 16 bytes: a QUAD.
 */
#ifdef PRECISION_FP64
#define QUAD 2
#else
#define QUAD (WIDTH < 4 ? 2 : 4)
#endif
#define HALF_QUAD (QUAD / 2)

/* Each tells which lane of the pair goes to a lane of the first or the `second` result. */
#define IN_QUAD(lane, which, place) ((which)*WIDTH + (lane) / QUAD * QUAD + (place))
#define UNZIPPED(lane, second)                                                                     \
  IN_QUAD(lane, (lane) % QUAD / HALF_QUAD, (lane) % HALF_QUAD * 2 + second)
#define ZIPPED(lane, second) IN_QUAD(lane, (lane) % 2, (lane) % QUAD / 2 + second * HALF_QUAD)
#define TRADED(lane, size, second)                                                                 \
  ((lane) + ((lane) & (size) ? WIDTH - (size) : 0) + second * (size))
#define TRADED_2(lane, second) TRADED(lane, 2 % WIDTH, second)
#define TRADED_4(lane, second) TRADED(lane, 4 % WIDTH, second)
#define TRADED_8(lane, second) TRADED(lane, 8 % WIDTH, second)

#define PLACES_2(RULE, at, second) RULE(at, second), RULE(at + 1, second)
#define PLACES_4(RULE, at, second) PLACES_2(RULE, at, second), PLACES_2(RULE, at + 2, second)
#define PLACES_8(RULE, at, second) PLACES_4(RULE, at, second), PLACES_4(RULE, at + 4, second)
#define PLACES_16(RULE, at, second) PLACES_8(RULE, at, second), PLACES_8(RULE, at + 8, second)
#define PLACES(RULE, second) JOIN(PLACES_, WIDTH)(RULE, 0, second)

/* PoCL's shuffle2 moves one lane at a time, and a chain of those stays so. */
#if WIDTH == 1
#define PICK(pair, RULE, second) ((second) ? pair.im : pair.re)
#elif defined(__clang__)
#define PICK(pair, RULE, second) __builtin_shufflevector(pair.re, pair.im, PLACES(RULE, second))
#elif defined(PRECISION_FP64)
#define PICK(pair, RULE, second)                                                                   \
  shuffle2(pair.re, pair.im, (WIDE(ulong, WIDTH))(PLACES(RULE, second)))
#else
#define PICK(pair, RULE, second)                                                                   \
  shuffle2(pair.re, pair.im, (WIDE(uint, WIDTH))(PLACES(RULE, second)))
#endif
#define SHUFFLE(pair, RULE) make_point(PICK(pair, RULE, 0), PICK(pair, RULE, 1))

/* Parts WIDTH interleaved numbers, and leaves number LINE_IN_LANE(lane) in each lane. */
FOLDED point unzip(point pair) {
  return SHUFFLE(pair, UNZIPPED);
}
#define LINE_IN_LANE(lane)                                                                         \
  ((lane) / QUAD * HALF_QUAD + (lane) % HALF_QUAD + (lane) % QUAD / HALF_QUAD * (WIDTH / 2))

FOLDED point zip(point pair) {
  return SHUFFLE(pair, ZIPPED);
}

/* A step on two rows that are `size` apart. Those of all sizes, falling, transpose a square. */
FOLDED point trade(point pair, uint size) {
  if (size < QUAD)
    return zip(pair);
  if (size == 2)
    return SHUFFLE(pair, TRADED_2);
  if (size == 4)
    return SHUFFLE(pair, TRADED_4);
  return SHUFFLE(pair, TRADED_8);
}

FOLDED point table_entry(global const real *restrict roots, uint at, bool spreads) {
  global const lanes *run = (global const lanes *)(roots + 2 * at);
  if (spreads && WIDTH > 1)
    return unzip(make_point(run[0], run[1]));
  const REAL(2) entry = ((global const REAL(2) *)roots)[at];
  return make_point(entry.x, entry.y);
}

/* exp(-i pi k / span), for k below span: the factor that joins two transforms of `span` points.
   If it `spreads`, the lanes get WIDTH values of k in a row. roots.h lays the table out. */
FOLDED point root(global const real *restrict roots, uint span, uint k, bool spreads) {
  if (span <= DIRECT_SPAN)
    return table_entry(roots, span + k, spreads);
  const uint steps = span / COARSE_SPAN;
  return multiply(table_entry(roots, 2 * DIRECT_SPAN + steps + k % steps, spreads),
                  table_entry(roots, COARSE_SPAN + k / steps, false));
}

#ifdef PRECISION_FP64
#define LITERAL(digits) digits
#else
#define LITERAL(digits) digits##f
#endif

/* Constant angles are counted in steps, of which half a turn has this many. */
#define HALF_TURN 32
#define QUARTER_TURN (HALF_TURN / 2)

constant real cosines[QUARTER_TURN] = {1,
                                       LITERAL(0.99518472667219688624),
                                       LITERAL(0.98078528040323044913),
                                       LITERAL(0.95694033573220886494),
                                       LITERAL(0.92387953251128675613),
                                       LITERAL(0.88192126434835502971),
                                       LITERAL(0.83146961230254523708),
                                       LITERAL(0.77301045336273696081),
                                       LITERAL(0.70710678118654752440),
                                       LITERAL(0.63439328416364549822),
                                       LITERAL(0.55557023301960222474),
                                       LITERAL(0.47139673682599764856),
                                       LITERAL(0.38268343236508977173),
                                       LITERAL(0.29028467725446236764),
                                       LITERAL(0.19509032201612826785),
                                       LITERAL(0.09801714032956060199)};

/* value x exp(-i pi steps / HALF_TURN), for less than half a turn. */
FOLDED point turn(point value, uint steps) {
  const uint rest = steps % QUARTER_TURN;
  if (rest)
    value = multiply(value, make_point(cosines[rest], -cosines[QUARTER_TURN - rest]));
  if (steps < QUARTER_TURN)
    return value;
  return make_point(value.im, -value.re);
}

/* a, b = a + w b, a - w b in six multiply-adds. */
#define BUTTERFLY(a, b, w)                                                                         \
  do {                                                                                             \
    const point sum =                                                                              \
        make_point(a.re + w.re * b.re - w.im * b.im, a.im + w.re * b.im + w.im * b.re);            \
    b = make_point(2 * a.re - sum.re, 2 * a.im - sum.im);                                          \
    a = sum;                                                                                       \
  } while (0)

#endif
