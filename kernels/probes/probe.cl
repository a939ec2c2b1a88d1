/* What the probes' kernels share. */
#ifndef PROBE_CL
#define PROBE_CL

#include "common/types.cl"

#define EACH_WIDTH(DEFINE) DEFINE(1) DEFINE(2) DEFINE(4) DEFINE(8) DEFINE(16)

/* Takes each of the chains x to a x + b.

   With a = -1, which no compiler can know, that reflects x. Two reflections, with b and then with
   b + drift, move x by the drift. So values stay bounded and exact, and yet leaving out any one
   multiplication or addition changes the result. */
#define OPERATOR(x, a, b) ((x) * (a) + (b))
#define REFLECT(multiply_add, x, chains, a, b)                                                     \
  UNROLLED for (int chain = 0; chain < (chains); chain++) x[chain] = multiply_add(x[chain], a, b)

#endif
