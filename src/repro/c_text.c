/* Writes strings and numbers as constants of C. */
#include "repro/c_text.h"

#include "base/elements.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A question mark could start a trigraph. */
void c_add_literal(text *code, const char *before, const char *string, const char *after) {
  text_format(code, "%s\"", before);
  for (const unsigned char *at = (const unsigned char *)string; *at; at++) {
    if (*at < ' ' || *at > '~')
      text_format(code, "\\%03o", *at);
    else
      text_format(code, "%s%c", strchr("\"\\?", *at) ? "\\" : "", *at);
  }
  text_format(code, "\"%s", after);
}

void c_add_flag(text *code, const char *field, bool is_set) {
  if (is_set)
    text_format(code, ", .%s = true", field);
}

/* A half is given by its bits, since C has no such type. */
void c_add_number(text *code, cls_type type, double given) {
  uint64_t bits = 0;
  double value = 0;
  elements_store(type, &bits, 0, 1, &given);
  elements_load(type, &bits, 0, 1, &value);
  if (type == CLS_FP16)
    text_format(code, "0x%04" PRIx64 " /* %g */", bits, value);
  else if (type_is_unsigned(type))
    text_format(code, "%" PRIu64 "U", bits);
  else if (!isfinite(value))
    text_add(code, isnan(value) ? "NAN" : value < 0 ? "-INFINITY" : "INFINITY");
  else if (cls_is_float(type))
    text_format(code, "%#.*g", type == CLS_FP32 ? 9 : 17, value);
  else if (value == -0x1p63)
    text_add(code, "INT64_MIN");
  else
    text_format(code, "%" PRId64, type == CLS_INT64 ? (int64_t)bits : (int64_t)value);
}
