/* Parses by recursive descent into operations on a stack. */
#include "custom/expression.h"

#include "base/keys.h"
#include "base/names.h"
#include "custom/operations.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_TOKEN = 63 };

const char *const expression_functions[] = {"round_up", "div_up", "min",  "max", "pow", "floor",
                                            "ceil",     "sqrt",   "log2", "abs", NULL};

typedef struct {
  const char *rest;
  name_resolver resolve;
  void *context;
  failure *error;
  operation *operations;
  size_t count;
  bool is_rule, has_comparison, has_float_suffix;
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
  if (self->is_rule && *self->rest && strchr("<>=", *self->rest))
    return fail(self->error,
                "'%.20s' is out of place; write == for equality, and && between comparisons",
                self->rest);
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
  if (strcasecmp(token, ".inf") == 0)
    return emit(self, (operation){NUMBER, .number = INFINITY});
  if (*last == 'f') { /* as C writes a float */
    *last = '\0';
    self->has_float_suffix = true;
  }
  cls_value value = {0};
  if (!key_read(&real, token, &value) && !key_read(&whole, token, &value))
    return fail(self->error, "'%s' is no number; write a product with *", token);
  return emit(self, (operation){NUMBER, .number = value.number});
}

static bool parse_sum(parser *self, unsigned depth);
static bool parse_whole(parser *self, unsigned depth);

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
    return parse_whole(self, depth + 1) && expect(self, ')', "')'");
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

static bool take_signs(parser *self, const char *signs) {
  self->rest += strspn(self->rest, " \t\r\n");
  bool found = strncmp(self->rest, signs, strlen(signs)) == 0;
  self->rest += found ? strlen(signs) : 0;
  return found;
}

static bool parse_comparison(parser *self, unsigned depth) {
  static const char *const signs[] = {"==", "!=", "<=", ">=", "<", ">"};
  if (!parse_sum(self, depth))
    return false;
  for (size_t at = 0; at < CLS_LENGTH(signs); at++) {
    if (take_signs(self, signs[at])) {
      self->has_comparison = true;
      return parse_sum(self, depth) && emit(self, (operation){.code = (opcode)(EQUAL + at)});
    }
  }
  return true;
}

/* As in C, && binds tighter than ||, and a right side is evaluated only where it matters. */
static bool parse_logic(parser *self, opcode code, unsigned depth) {
  size_t jump = 0;
  do {
    if (!(code == OR ? parse_logic(self, AND, depth) : parse_comparison(self, depth)))
      return false;
    if (jump)
      self->operations[jump].position = (int)self->count;
    jump = self->count;
  } while (take_signs(self, code == OR ? "||" : "&&") && emit(self, (operation){.code = code}));
  return true;
}

static bool parse_whole(parser *self, unsigned depth) {
  return self->is_rule ? parse_logic(self, OR, depth) : parse_sum(self, depth);
}

static bool parse(parser self, arena *pool, expression *result) {
  bool fine = parse_whole(&self, 0) &&
              expect(&self, '\0', self.is_rule ? "an operator such as == or &&" : "an operator");
  if (fine && self.is_rule && !self.has_comparison)
    fine = fail(self.error, "a rule needs a comparison: ==, !=, <, <=, > or >=");
  if (fine)
    *result = (expression){memcpy(arena_allocate(pool, self.count, sizeof(operation)),
                                  self.operations, self.count * sizeof(operation)),
                           self.count, self.has_float_suffix};
  free(self.operations);
  return fine;
}

bool expression_parse(const char *string, name_resolver resolve, void *context, arena *pool,
                      expression *result, failure *error) {
  return parse((parser){string, resolve, context, error, .is_rule = false}, pool, result);
}

bool expression_parse_rule(const char *string, name_resolver resolve, void *context, arena *pool,
                           expression *result, failure *error) {
  return parse((parser){string, resolve, context, error, .is_rule = true}, pool, result);
}
