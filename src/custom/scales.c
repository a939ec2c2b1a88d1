/* A sum that cancels is small, but its rounding error has the size of its terms, which are unknown
   here. An element that is simply small must not get that allowance from large ones beside it.

   The two differ in how common they are. Sums of size S lie evenly around zero, so about r of n
   fall below S * r / n. Where r elements lie below m, their terms are thus at most about m * n / r.
   The floor is the least such estimate. Large elements cannot raise it, however large they are. */
#include "custom/scales.h"

#include "base/elements.h"

#include <math.h>

enum {
  EXPONENTS = 2048, /* of a double */
  FEWEST = 8        /* fewer small elements than this say too little about their terms */
};

typedef struct {
  uint64_t by_exponent[EXPONENTS], nonzero, zeros, nans;
  double mean, largest;
} histogram;

static void count_magnitudes(const planned_buffer *buffer, const void *expected, histogram *found) {
  double values[CLS_BLOCK], weight = 1 / (double)buffer->count;
  for (uint64_t first = 0; first < buffer->count; first += CLS_BLOCK) {
    size_t count = cls_block_length(first, buffer->count);
    elements_load(buffer->spec.type, expected, (size_t)first, count, values);
    for (size_t at = 0; at < count; at++) {
      found->zeros += values[at] == 0;
      found->nans += isnan(values[at]) != 0;
      if (values[at] == 0 || !isfinite(values[at]))
        continue;
      uint64_t bits = 0;
      memcpy(&bits, &values[at], sizeof bits);
      found->by_exponent[(bits >> 52) % EXPONENTS]++;
      found->nonzero++;
      found->largest = fmax(found->largest, fabs(values[at]));
      found->mean += fabs(values[at]) * weight;
    }
  }
}

output_scales scales_of(const job *plan, const planned_buffer *buffer, const void *expected) {
  histogram found = {0};
  count_magnitudes(buffer, expected, &found);
  output_scales scales = {found.mean, found.mean, found.mean, found.nans == buffer->count,
                          found.largest};
  if (plan->assumes_cancellation)
    return scales;
  /* Sums of whole numbers often cancel to zero, or to mere rounding error. Unless the reference can
     point those out, leave room for a share of them. */
  bool is_measurable = plan->can_perturb_inputs && expected == buffer->from_reference;
  uint64_t fewest = cls_min(FEWEST, (found.nonzero + 1) / 2), below = 0;
  fewest = cls_max(fewest, is_measurable ? 1 : found.nonzero / 64);
  for (int exponent = 0; exponent < EXPONENTS; exponent++) {
    below += found.by_exponent[exponent];
    if (found.by_exponent[exponent] && below >= fewest)
      scales.floor =
          fmin(scales.floor, ldexp((double)found.nonzero / (double)below, exponent - 1022));
  }
  /* More zeros than cancellation explains are exact, as in a sparse or masked output. */
  double most_zeros = (double)buffer->count * (is_measurable ? 1.0 / 16 : 3.0 / 4);
  scales.floor_of_zeros = (double)found.zeros > most_zeros ? 0 : scales.floor;
  return scales;
}

double element_scale(const output_scales *scales, double expected, double sensitivity) {
  double floor = expected == 0 ? scales->floor_of_zeros : scales->floor;
  return fmax(fabs(expected), fmax(floor, fmin(sensitivity, scales->mean)));
}
