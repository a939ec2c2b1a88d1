/* An element passes if its error is within the bound. A NaN passes only where NaN is expected. */
#include "verify/compare.h"

#include "base/elements.h"
#include "verify/generate.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { BLOCK = 512 };

/* bound = absolute + relative x scale + storage x |expected| */
typedef struct {
  double absolute, relative, storage;
} bound;

static const double smallest_normal_half = 0x1p-14;

static bool rounds_toward_zero(const output_check *so_far, cls_type type) {
  return so_far->rounds_toward_zero && cls_arithmetic_type(type) == CLS_FP32;
}

/* Rounding toward zero errs by up to a whole unit in the last place, and to nearest by half of one.
 */
static double roundoff(const output_check *so_far, cls_type type) {
  return cls_roundoff(type) * (rounds_toward_zero(so_far, type) ? 2 : 1);
}

static bound bound_for(const output_check *so_far, compared_output output) {
  if (so_far->exact)
    return (bound){0, 0, 0};
  if (so_far->user.given)
    return (bound){so_far->user.absolute * output.one, so_far->user.relative, 0};
  if (output.roundings == 0)
    return (bound){0, 0, 0};
  if (!cls_is_float(output.type))
    return (bound){output.slack, 0, 0};
  /* Near zero, halves have a fixed spacing, and OpenCL lets floats flush to zero. */
  double relative = output.roundings * roundoff(so_far, cls_arithmetic_type(output.type));
  if (output.type == CLS_FP16)
    return (bound){output.slack +
                       (so_far->flushes_half_subnormals ? smallest_normal_half : 0x1p-24),
                   relative, roundoff(so_far, CLS_FP16)};
  return (bound){output.slack + (output.type == CLS_FP32 ? FLT_MIN : DBL_MIN), relative, 0};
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

void add_element_name(text *target, compared_output output, uint64_t index) {
  uint64_t coordinates[4] = {0}, rest = output.is_complex ? index / 2 : index;
  size_t rank = 1;
  while (rank < CLS_LENGTH(coordinates) && output.shape[rank])
    rank++;
  for (size_t axis = rank - 1; axis > 0; axis--) {
    coordinates[axis] = rest % output.shape[axis];
    rest /= output.shape[axis];
  }
  text_format(target, "%s[%" PRIu64, output.name, rest);
  for (size_t axis = 1; axis < rank; axis++)
    text_format(target, ", %" PRIu64, coordinates[axis]);
  text_add(target, !output.is_complex ? "]" : index % 2 ? "].imag" : "].real");
}

/* Adds "y[3] is 7", or what poison in the element shows. */
static void add_finding(text *target, compared_output output, const void *array, size_t index) {
  double value = 0;
  elements_load(output.type, array, index, 1, &value);
  add_element_name(target, output, index);
  if (holds_poison(output.type, array, index, output.poison_pattern))
    text_format(target, " is %.17g, as before the launch: it was not written", value);
  else if (is_poisoned_nan(output.type, array, index))
    text_add(target, " is nan, computed from memory that nothing had written");
  else
    text_format(target, " is %.17g", value);
}

static double truncated(cls_type type, double value) {
  int exponent = 0;
  double fraction = frexp(value, &exponent), last_place = cls_roundoff(type);
  return ldexp(trunc(fraction / last_place) * last_place, exponent);
}

/* Whether `actual` is the exact answer, as a device that truncates or flushes would store it. */
static bool is_stored_as_declared(const output_check *so_far, cls_type type, double answer,
                                  double actual) {
  if (type == CLS_FP16 && so_far->flushes_half_subnormals && fabs(answer) < smallest_normal_half &&
      actual == 0)
    return true;
  return rounds_toward_zero(so_far, type) && actual == truncated(type, answer);
}

static bool wants_exact_answer(const output_check *so_far, compared_output output) {
  return so_far->exact || output.roundings == 0 ||
         (!cls_is_float(output.type) && output.slack == 0);
}

double compare_bound(const output_check *so_far, compared_output output, double *expected,
                     const double *scale) {
  double answer = *expected, leeway = 0;
  if (wants_exact_answer(so_far, output)) {
    uint64_t stored = 0;
    elements_store(output.type, &stored, 0, 1, &answer);
    elements_load(output.type, &stored, 0, 1, expected);
    if (is_stored_as_declared(so_far, output.type, answer, 0))
      leeway = fabs(*expected);
    else if (rounds_toward_zero(so_far, output.type))
      leeway = fabs(*expected - truncated(output.type, answer));
  }
  double magnitude = fabs(*expected);
  return fmax(leeway, allowance(bound_for(so_far, output), scale ? *scale : magnitude, magnitude));
}

uint64_t compare_values(output_check *so_far, compared_output output, const void *array,
                        size_t first, size_t count, const double *expected, const double *scale) {
  bound limit = bound_for(so_far, output);
  bool rounds = wants_exact_answer(so_far, output);
  uint64_t wrong = 0;
  record(so_far, limit, 0, 0);
  for (size_t start = 0; start < count; start += BLOCK) {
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
      if ((error < so_far->worst_share * allowed && error < allowed) || actual[at] == wanted[at])
        continue;
      if (rounds && is_stored_as_declared(so_far, output.type, expected[start + at], actual[at]))
        continue;
      size_t index = first + start + at;
      if (isnan(wanted[at]) && isnan(actual[at]) && !is_poisoned_nan(output.type, array, index))
        continue;
      if (record(so_far, limit, error, allowed) || wrong++ || so_far->mismatch.failed)
        continue;
      text finding = {0};
      add_finding(&finding, output, array, index);
      fail(&so_far->mismatch, "%s%s; expected %.17g, within %.3g%s", text_string(&finding),
           run_name(so_far), wanted[at], allowed,
           range_hint(so_far, output.type, error, magnitude));
      text_free(&finding);
    }
  }
  return wrong;
}

uint64_t compare_bytes(output_check *so_far, compared_output output, const void *array,
                       const void *expected, size_t count) {
  const unsigned char *actual = array, *wanted = expected;
  const bound none = {0, 0, 0};
  size_t width = cls_type_bytes(output.type);
  record(so_far, none, 0, 0);
  if (memcmp(actual, wanted, count * width) == 0)
    return 0;
  size_t byte = 0;
  while (actual[byte] == wanted[byte])
    byte++;
  record(so_far, none, fabs((double)actual[byte] - wanted[byte]), 0);
  text finding = {0};
  add_finding(&finding, output, array, byte / width);
  fail(&so_far->mismatch, "%s; its byte %zu is %u, and %u is expected", text_string(&finding),
       byte % width, actual[byte], wanted[byte]);
  text_free(&finding);
  uint64_t wrong = 0;
  for (size_t at = byte / width; at < count; at++)
    wrong += memcmp(actual + at * width, wanted + at * width, width) != 0;
  return wrong;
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

void keep_worse_error(output_check *all, const output_check *other) {
  /* The worse check has used more of its tolerance. In a tie, as when neither found any error, the
     larger tolerance is reported, since an error of that size would have passed. */
  bool is_worse = !all->has_compared || other->worst_share > all->worst_share ||
                  (other->worst_share == all->worst_share && other->tolerance > all->tolerance);
  if (other->has_compared && is_worse) {
    all->has_compared = true;
    all->worst_share = other->worst_share;
    all->error = other->error;
    all->tolerance = other->tolerance;
  }
}
