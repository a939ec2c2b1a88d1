/* The steps of a parsed expression, which run on a stack. */
#ifndef CUSTOM_OPERATIONS_H
#define CUSTOM_OPERATIONS_H

/* Each level of nesting holds at most a comparison, a sum, a product and an argument on the stack.
 */
enum { DEEPEST = 32, STACK = 4 * (DEEPEST + 2) };

/* clang-format off */
typedef enum {
  ROUND_UP, DIV_UP, MINIMUM, MAXIMUM, POWER,     /* functions of two arguments */
  FLOOR, CEILING, ROOT, LOGARITHM, MAGNITUDE,    /* of one */
  NEGATE, ADD, SUBTRACT, MULTIPLY,
  EQUAL, UNEQUAL, AT_MOST, AT_LEAST, BELOW, ABOVE,
  DIVIDE, REMAINDER, AND, OR, NUMBER, NAME
} opcode;
/* clang-format on */

typedef struct operation {
  opcode code;
  int position; /* of a name's value; or for AND and OR, of the step after their right side */
  double number;
} operation;

#endif
