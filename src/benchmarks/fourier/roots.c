/* Computes the roots of unity in double, each from its own angle. */
#include "benchmarks/fourier/roots.h"

#include "benchmarks/fourier/shape.h"

#include <math.h>

enum { DIRECT_ENTRIES = 2 * DIRECT_SPAN };

/* exp(-i pi fraction), for a fraction from 0 to 1. Folding it into the first octant is exact, and
   keeps the rounding of the angle below that of the result. */
static complex_number half_turn(double fraction) {
  double folded = fmin(fraction, 1 - fraction), angle = M_PI * fmin(folded, 0.5 - folded);
  double cosine = folded > 0.25 ? sin(angle) : cos(angle);
  double sine = folded > 0.25 ? cos(angle) : sin(angle);
  return (complex_number){fraction > 0.5 ? -cosine : cosine, -sine};
}

uint64_t roots_count(uint64_t length) {
  return length <= DIRECT_ENTRIES ? length : DIRECT_ENTRIES + length / COARSE_SPAN;
}

complex_number roots_entry(uint64_t index) {
  bool is_fine = index >= DIRECT_ENTRIES;
  uint64_t place = cls_max(1, is_fine ? index - DIRECT_ENTRIES : index);
  uint64_t start = cls_power_below(place);
  return half_turn((double)(place - start) / (double)(is_fine ? start * COARSE_SPAN : start));
}

static void generate(cls_job *job, const void *context, uint64_t first, size_t count,
                     double *values) {
  (void)job, (void)context;
  for (size_t at = 0; at < count; at += 2) {
    complex_number entry = roots_entry((first + at) / 2);
    values[at] = entry.re;
    values[at + 1] = entry.im;
  }
}

void roots_declare(cls_job *job) {
  fourier_shape shape = fourier_shape_of(job);
  cls_declare(job, .name = "roots", .role = CLS_TABLE, .type = cls_arithmetic_type(job->precision),
              .shape = {roots_count(cls_max(shape.rows, shape.columns))}, .is_complex = true,
              .generate = generate);
}

void roots_program(cls_job *job, const char *file, uint64_t width) {
  cls_program(job, file);
  cls_define(job, "DIRECT_SPAN", DIRECT_SPAN);
  cls_define(job, "COARSE_SPAN", COARSE_SPAN);
  cls_define(job, "WIDTH", width);
}
