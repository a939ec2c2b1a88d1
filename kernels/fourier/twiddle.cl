/* Twiddle factors: from the table `roots`, which roots.h lays out, and constant rotations.

   -D name      Meaning                                            Value  Set by
   DIRECT_SPAN  The longest span whose twiddles are stored whole   4096   roots.c
   COARSE_SPAN  The span that gives longer ones a coarse factor    512    roots.c */
#ifndef FOURIER_TWIDDLE_CL
#define FOURIER_TWIDDLE_CL

#include "fourier/shuffle.cl"

FORCE_INLINE point table_entry(global const real *restrict roots, uint at, bool per_lane) {
  global const lanes *run = (global const lanes *)(roots + 2 * at);
  if (per_lane && WIDTH > 1)
    return deinterleave(make_point(run[0], run[1]));
  const REAL(2) entry = ((global const REAL(2) *)roots)[at];
  return make_point(entry.x, entry.y);
}

/* exp(-i pi k / span), for k below span: the twiddle that merges two transforms of `span` points.
   With `per_lane`, a lane gets that of k + number_in_lane(lane); otherwise all get the same. */
FORCE_INLINE point twiddle(global const real *restrict roots, uint span, uint k, bool per_lane) {
  if (span <= DIRECT_SPAN)
    return table_entry(roots, span + k, per_lane);
  const uint steps = span / COARSE_SPAN;
  return multiply(table_entry(roots, 2 * DIRECT_SPAN + steps + k % steps, per_lane),
                  table_entry(roots, COARSE_SPAN + k / steps, false));
}

#ifdef PRECISION_FP64
#define LITERAL(digits) digits
#else
#define LITERAL(digits) digits##f
#endif

/* Constant angles are counted in steps of pi / HALF_TURN, which is fine enough for radix 64. */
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

/* value x exp(-i pi steps / HALF_TURN), for steps below HALF_TURN. */
FORCE_INLINE point rotate_point(point value, uint steps) {
  const uint rest = steps % QUARTER_TURN;
  if (rest)
    value = multiply(value, make_point(cosines[rest], -cosines[QUARTER_TURN - rest]));
  if (steps < QUARTER_TURN)
    return value;
  return make_point(value.im, -value.re);
}

#endif
