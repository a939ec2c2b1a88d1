/* Runs the operations of a parsed expression. */
#include "custom/expression.h"
#include "custom/operations.h"

#include <float.h>
#include <math.h>

static double apply(opcode code, double a, double b) {
  /* clang-format off */
  switch (code) {
  case ROUND_UP:  return ceil(a / b) * b;
  case DIV_UP:    return ceil(a / b);
  case MINIMUM:   return fmin(a, b);
  case MAXIMUM:   return fmax(a, b);
  case POWER:     return pow(a, b);
  case FLOOR:     return floor(b);
  case CEILING:   return ceil(b);
  case ROOT:      return sqrt(b);
  case LOGARITHM: return b > 0 ? log2(b) : NAN;
  case MAGNITUDE: return fabs(b);
  case NEGATE:    return -b;
  case ADD:       return a + b;
  case SUBTRACT:  return a - b;
  case MULTIPLY:  return a * b;
  case EQUAL:     return a == b;
  case UNEQUAL:   return a != b;
  case AT_MOST:   return a <= b;
  case AT_LEAST:  return a >= b;
  case BELOW:     return a < b;
  case ABOVE:     return a > b;
  case DIVIDE:    return a / b;
  default:        return fmod(a, b);
  }
  /* clang-format on */
}

bool expression_evaluate(const expression *parsed, const double *values, double limit,
                         double *result, failure *error) {
  double stack[STACK], top = 0;
  size_t height = 0;
  for (const operation *step = parsed->operations; step < parsed->operations + parsed->count;
       step++) {
    opcode code = step->code;
    if (code >= NUMBER) {
      stack[height++] = top;
      top = code == NUMBER ? step->number : values[step->position];
      if (code == NUMBER && isinf(top) && limit == DBL_MAX)
        limit = INFINITY;
    } else if (code >= AND) {
      if ((top != 0) == (code == OR))
        step = parsed->operations + step->position - 1;
      else if (height)
        top = stack[--height];
    } else if (top == 0 && (code <= DIV_UP || code >= DIVIDE)) {
      return fail(error, "division by zero");
    } else {
      bool takes_two = code < FLOOR || code > NEGATE;
      top = apply(code, takes_two && height ? stack[--height] : 0, top);
    }
    if (isnan(top))
      return fail(error, "%s has no value here",
                  code < NEGATE ? expression_functions[code] : "the expression");
    if (fabs(top) > limit)
      return fail(error, "overflow: a step reaches %g, past %g", top, limit);
  }
  *result = top;
  return true;
}
