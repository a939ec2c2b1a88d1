/* Fuzzes the expressions of users' kernels. */
#include "custom/expression.h"

#include "base/names.h"

#include <math.h>
#include <stdlib.h>

static int resolve(void *context, const char *name, failure *error) {
  (void)context;
  int position = names_find(CLS_WORDS("n", "zero", "half", "huge", "word"), name);
  if (position < 0)
    fail(error, "unknown name");
  return position;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const double values[] = {1000, 0, -0.5, 0x1p53, NAN};
  text string = {0};
  arena pool = {0};
  failure error = {0};
  expression parsed;
  double value = 0;
  text_add_bytes(&string, data, size);
  bool fine = expression_parse(text_string(&string), resolve, NULL, &pool, &parsed, &error) &&
              expression_evaluate(&parsed, values, 0x1p53, &value, &error);
  if (fine == error.failed || !(fabs(value) <= 0x1p53))
    abort();
  text_free(&string);
  arena_free(&pool);
  return 0;
}
