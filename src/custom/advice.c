/* A kernel may compute in another type than it stores, or cancel against a constant. Neither
   shows in its arguments, and a fault could look the same, so the user decides. */
#include "custom/advice.h"

#include "base/elements.h"
#include "custom/scales.h"

#include <math.h>

/* From the most harmless to the least. */
typedef enum { EQUAL, ROUNDING_OF_MEAN, ROUNDING_OF_HALVES, ONE_STEP, UNEXPLAINED } difference;

static const char *const causes[] = {[ROUNDING_OF_MEAN] = "cancels, as 1 + tanh(x) does",
                                     [ROUNDING_OF_HALVES] = "computes in half",
                                     [ONE_STEP] = "rounds floats to integers"};

static bool is_half(double value) {
  uint16_t stored = 0;
  double loaded = 0;
  elements_store(CLS_FP16, &stored, 0, 1, &value);
  elements_load(CLS_FP16, &stored, 0, 1, &loaded);
  return loaded == value;
}

/* Raises *largest to the output's largest error. */
static difference difference_of(const job *plan, const planned_buffer *output, double *largest) {
  cls_type type = output->spec.type;
  if (!output->from_reference || !output->produced)
    return UNEXPLAINED;
  if (memcmp(output->produced, output->from_reference, (size_t)output->bytes) == 0)
    return EQUAL;
  double error = 0;
  bool are_halves = true, has_fraction = false;
  for (size_t at = 0; at < output->count; at++) {
    double found = 0, expected = 0;
    elements_load(type, output->produced, at, 1, &found);
    elements_load(type, output->from_reference, at, 1, &expected);
    if (found == expected || (isnan(found) && isnan(expected)))
      continue;
    if (!isfinite(found - expected))
      return UNEXPLAINED;
    error = fmax(error, fabs(found - expected));
    are_halves = are_halves && is_half(found);
    has_fraction |= found != floor(found);
  }
  *largest = fmax(*largest, error);
  if (!cls_is_float(type))
    return error == 1 && !output->image.is_normalized ? ONE_STEP : UNEXPLAINED;
  if (type == CLS_FP16) /* whose bound is wide already */
    return UNEXPLAINED;
  double roundings = 64 * scales_of(plan, output, output->from_reference).mean;
  if (error <= roundings * cls_roundoff(type))
    return ROUNDING_OF_MEAN;
  return are_halves && has_fraction && error <= roundings * cls_roundoff(CLS_FP16)
             ? ROUNDING_OF_HALVES
             : UNEXPLAINED;
}

void advise_on_mismatch(job *plan) {
  difference worst = EQUAL;
  double largest = 0;
  for (planned_buffer *each = plan->buffers; each < plan->buffers + plan->buffer_count; each++) {
    for (size_t at = 0; role_is_checked(each->spec.role) && at < buffer_part_count(each); at++) {
      difference found = difference_of(plan, buffer_part(each, at), &largest);
      worst = found > worst ? found : worst;
    }
  }
  if (worst == EQUAL || worst == UNEXPLAINED)
    return;
  failure finding = plan->checked.mismatch;
  plan->checked.mismatch.failed = false;
  fail(&plan->checked.mismatch,
       "%s. The largest error is %.2g. If the kernel %s, that may be rounding: give tolerance: "
       "{abs: ...}",
       finding.message, largest, causes[worst]);
}
