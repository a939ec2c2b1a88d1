/* Accepts only where error <= bound, which no NaN satisfies. */
#include "verify/compare.h"

#include "base/elements.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { BLOCK = 512 };

/* bound = absolute + relative x scale + storage x |expected| */
typedef struct {
  double absolute, relative, storage;
} bound;

static bound bound_for(const output_check *so_far, compared_output output) {
  if (so_far->exact)
    return (bound){0, 0, 0};
  if (so_far->user.given)
    return (bound){so_far->user.absolute, so_far->user.relative, 0};
  if (output.roundings == 0 || !cls_is_float(output.type))
    return (bound){0, 0, 0};
  /* Near zero, halves have a fixed spacing, and OpenCL lets floats flush to zero. */
  double relative = output.roundings * cls_roundoff(cls_arithmetic_type(output.type));
  if (output.type == CLS_FP16)
    return (bound){0x1p-24, relative, cls_roundoff(CLS_FP16)};
  return (bound){output.type == CLS_FP32 ? FLT_MIN : DBL_MIN, relative, 0};
}

static double allowance(bound limit, double scale, double magnitude) {
  return limit.absolute + limit.relative * scale + limit.storage * magnitude;
}

/* Returns whether the error is within its allowance. The recorded tolerance is the relative one,
   or else the absolute one, and the recorded error is the same share of it as of the allowance. */
static bool record(output_check *so_far, bound limit, double error, double allowed) {
  bool accepted = error <= allowed && isfinite(error);
  double share = error == 0 ? 0 : isfinite(error) && allowed >= 0 ? error / allowed : INFINITY;
  bool counts = !so_far->exact || !accepted;
  if (counts && (share > so_far->worst_share || !so_far->has_compared)) {
    double relative = limit.relative + limit.storage;
    so_far->has_compared = true;
    so_far->worst_share = share;
    so_far->tolerance = relative > 0 ? relative : limit.absolute;
    so_far->error = relative > 0 ? share * relative : error;
  }
  return accepted;
}

static const char *run_name(const output_check *so_far) {
  return so_far->exact ? " in the exact run" : "";
}

/* Generated inputs keep every result within its type. A user's may not, and then no device is at
   fault. */
static const char *range_hint(const output_check *so_far, cls_type type, double error,
                              double magnitude) {
  double largest = type == CLS_FP16 ? 65504 : type == CLS_FP32 ? FLT_MAX : DBL_MAX;
  return so_far->has_supplied_inputs && !isfinite(error) && magnitude > largest
             ? "; the inputs look too large for this precision"
             : "";
}

void compare_values(output_check *so_far, compared_output output, const void *array, size_t first,
                    size_t count, const double *expected, const double *scale) {
  bound limit = bound_for(so_far, output);
  bool rounds = so_far->exact || output.roundings == 0 || !cls_is_float(output.type);
  record(so_far, limit, 0, 0);
  for (size_t start = 0; start < count && isfinite(so_far->worst_share); start += BLOCK) {
    size_t length = count - start < BLOCK ? count - start : BLOCK;
    double actual[BLOCK], rounded[BLOCK];
    const double *wanted = expected + start;
    if (rounds) { /* an exact answer is what the output's type makes of the true one */
      union {
        uint64_t words[BLOCK];
        char bytes[1];
      } stored;
      elements_store(output.type, stored.bytes, 0, length, wanted);
      elements_load(output.type, stored.bytes, 0, length, rounded);
      wanted = rounded;
    }
    elements_load(output.type, array, first + start, length, actual);
    for (size_t at = 0; at < length; at++) {
      double error = fabs(actual[at] - wanted[at]), magnitude = fabs(wanted[at]);
      double allowed = allowance(limit, scale ? scale[start + at] : magnitude, magnitude);
      if (error < so_far->worst_share * allowed || actual[at] == wanted[at])
        continue;
      if (!record(so_far, limit, error, allowed))
        fail(&so_far->mismatch, "%s[%zu] is %.17g%s; expected %.17g, within %.3g%s", output.name,
             first + start + at, actual[at], run_name(so_far), wanted[at], allowed,
             range_hint(so_far, output.type, error, magnitude));
    }
  }
}

void compare_bytes(output_check *so_far, const char *name, const void *array, const void *expected,
                   size_t bytes) {
  const unsigned char *actual = array, *wanted = expected;
  const bound none = {0, 0, 0};
  record(so_far, none, 0, 0);
  if (memcmp(actual, wanted, bytes) == 0)
    return;
  size_t at = 0;
  while (actual[at] == wanted[at])
    at++;
  record(so_far, none, fabs((double)actual[at] - wanted[at]), 0);
  fail(&so_far->mismatch, "byte %zu of %s is %u; expected %u", at, name, actual[at], wanted[at]);
}

void compare_error(output_check *so_far, compared_output output, const char *method,
                   uint64_t position, double error, double scale, double magnitude) {
  bound limit = bound_for(so_far, output);
  double allowed = allowance(limit, scale, magnitude);
  if (!record(so_far, limit, fabs(error), allowed))
    fail(&so_far->mismatch, "%s is off by %.3g%s (%s, at %" PRIu64 "); %.3g is allowed%s",
         output.name, error, run_name(so_far), method, position, allowed,
         range_hint(so_far, output.type, error, magnitude));
}
