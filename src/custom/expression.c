/* Parses by recursive descent into operations on a stack, and runs those. */
#include "custom/expression.h"

#include "base/keys.h"
#include "base/names.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each level of nesting holds at most a sum, a product and an argument on the stack. */
enum { DEEPEST = 32, STACK = 3 * (DEEPEST + 2), LONGEST_TOKEN = 63 };

/* clang-format off */
typedef enum {
  ROUND_UP, DIV_UP, MINIMUM, MAXIMUM, POWER,     /* functions of two arguments */
  FLOOR, CEILING, ROOT, LOGARITHM, MAGNITUDE,    /* of one */
  NEGATE, ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, NUMBER, NAME
} opcode;
/* clang-format on */

const char *const expression_functions[] = {"round_up", "div_up", "min",  "max", "pow", "floor",
                                            "ceil",     "sqrt",   "log2", "abs", NULL};

typedef struct operation {
  opcode code;
  int position;
  double number;
} operation;

typedef struct {
  const char *rest;
  name_resolver resolve;
  void *context;
  failure *error;
  operation *operations;
  size_t count;
} parser;

static bool emit(parser *self, operation step) {
  *APPEND(self->operations, self->count) = step;
  return true;
}

static bool take(parser *self, char sign) {
  self->rest += strspn(self->rest, " \t\r\n");
  bool found = *self->rest == sign;
  self->rest += found && sign;
  return found;
}

static bool expect(parser *self, char sign, const char *what) {
  if (take(self, sign))
    return true;
  if (*self->rest == '^' || *self->rest == '<' || *self->rest == '*')
    return fail(self->error, "there is no operator at '%.20s'; for powers, write pow(a, b)",
                self->rest);
  return *self->rest ? fail(self->error, "expected %s at '%.20s'", what, self->rest)
                     : fail(self->error, "expected %s at the end", what);
}

/* A name, or a number with its exponent and unit. */
static bool take_token(parser *self, char token[LONGEST_TOKEN + 1]) {
  const char *start = self->rest, *end = start;
  bool is_number = isdigit((unsigned char)*start) || *start == '.';
  while (isalnum((unsigned char)*end) || *end == '_' || (is_number && *end == '.') ||
         (is_number && (*end == '-' || *end == '+') && tolower((unsigned char)end[-1]) == 'e'))
    end++;
  if (end == start)
    return expect(self, '(', "a number or a name");
  if (end - start > LONGEST_TOKEN)
    return fail(self->error, "'%.20s...' is past the limit of %d letters", start, LONGEST_TOKEN);
  snprintf(token, LONGEST_TOKEN + 1, "%.*s", (int)(end - start), start);
  self->rest = end;
  return true;
}

static bool parse_number(parser *self, char *token) {
  static const cls_key real = {"", .kind = CLS_REAL, .minimum = 0, .maximum = DBL_MAX};
  static const cls_key whole = {"", .kind = CLS_INTEGER, .minimum = 0, .maximum = DBL_MAX};
  char *last = token + strlen(token) - 1;
  if (*last == 'f') /* as C writes a float */
    *last = '\0';
  cls_value value = {0};
  if (!key_read(&real, token, &value) && !key_read(&whole, token, &value))
    return fail(self->error, "'%s' is no number; write a product with *", token);
  return emit(self, (operation){NUMBER, .number = value.number});
}

static bool parse_sum(parser *self, unsigned depth);

static bool parse_call(parser *self, const char *name, unsigned depth) {
  int code = names_find(expression_functions, name);
  if (code < 0) {
    text message = {0};
    names_add_unknown(&message, "function", name, expression_functions);
    fail(self->error, "%s", text_string(&message));
    text_free(&message);
    return false;
  }
  return parse_sum(self, depth) &&
         (code >= FLOOR || (expect(self, ',', "a second argument") && parse_sum(self, depth))) &&
         expect(self, ')', "')'") && emit(self, (operation){.code = (opcode)code});
}

static bool parse_factor(parser *self, unsigned depth) {
  if (depth > DEEPEST)
    return fail(self->error, "nesting is past the limit of %d levels", DEEPEST);
  if (take(self, '-'))
    return parse_factor(self, depth + 1) && emit(self, (operation){.code = NEGATE});
  if (take(self, '+'))
    return parse_factor(self, depth + 1);
  if (take(self, '('))
    return parse_sum(self, depth + 1) && expect(self, ')', "')'");
  char token[LONGEST_TOKEN + 1] = "";
  if (!take_token(self, token))
    return false;
  if (!isalpha((unsigned char)token[0]) && token[0] != '_')
    return parse_number(self, token);
  if (take(self, '('))
    return parse_call(self, token, depth + 1);
  int position = self->resolve(self->context, token, self->error);
  return position >= 0 && emit(self, (operation){NAME, .position = position});
}

static bool parse_product(parser *self, unsigned depth) {
  bool fine = parse_factor(self, depth);
  while (fine && (take(self, '*') || take(self, '/') || take(self, '%'))) {
    opcode code = self->rest[-1] == '*' ? MULTIPLY : self->rest[-1] == '/' ? DIVIDE : REMAINDER;
    fine = parse_factor(self, depth) && emit(self, (operation){.code = code});
  }
  return fine;
}

static bool parse_sum(parser *self, unsigned depth) {
  bool fine = parse_product(self, depth);
  while (fine && (take(self, '+') || take(self, '-'))) {
    opcode code = self->rest[-1] == '+' ? ADD : SUBTRACT;
    fine = parse_product(self, depth) && emit(self, (operation){.code = code});
  }
  return fine;
}

bool expression_parse(const char *string, name_resolver resolve, void *context, arena *pool,
                      expression *result, failure *error) {
  parser self = {string, resolve, context, error, NULL, 0};
  bool fine = parse_sum(&self, 0) && expect(&self, '\0', "an operator");
  if (fine)
    *result = (expression){memcpy(arena_allocate(pool, self.count, sizeof(operation)),
                                  self.operations, self.count * sizeof(operation)),
                           self.count};
  free(self.operations);
  return fine;
}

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
    } else if (top == 0 && (code <= DIV_UP || code >= DIVIDE)) {
      return fail(error, "division by zero");
    } else {
      bool takes_two = code < FLOOR || code > NEGATE;
      top = apply(code, takes_two && height ? stack[--height] : 0, top);
    }
    if (isnan(top))
      return fail(error, "%s has no value here",
                  code < NEGATE ? expression_functions[code] : "a name");
    if (fabs(top) > limit)
      return fail(error, "overflow: a step reaches %g, past %g", top, limit);
  }
  *result = top;
  return true;
}
