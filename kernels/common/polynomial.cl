/* A polynomial's value, by Horner's rule. */
#ifndef POLYNOMIAL_CL
#define POLYNOMIAL_CL

#include "common/types.cl"

/* Declares `result`, a REAL(n), as the value at x. `factors` is a constant array of the
   coefficients, lowest degree first. */
#define POLYNOMIAL(n, result, x, factors)                                                          \
  REAL(n) result = factors[sizeof factors / sizeof(real) - 1];                                     \
  UNROLLED for (int k = sizeof factors / sizeof(real) - 2; k >= 0; k--) {                          \
    result = result * x + factors[k];                                                              \
  }

#endif
