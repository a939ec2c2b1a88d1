/* Tests of the transforms' reference against the definition. */
#include "unit.h"

#include "base/random.h"
#include "benchmarks/fourier/host_fft.h"
#include "benchmarks/fourier/shape.h"

#include <math.h>
#include <stdlib.h>

static const long double whole_turn = 6.283185307179586476925286766559L;

static complex_number input(size_t at) {
  return (complex_number){random_unit(1, at) - 0.5, random_unit(2, at) - 0.5};
}

static double distance_from_definition(const host_images *images, size_t position) {
  size_t rows = images->rows, columns = images->columns, points = rows * columns;
  size_t down = position % points / columns, across = position % columns;
  long double re = 0, im = 0;
  for (uint64_t at = 0; at < points; at++) {
    uint64_t steps = (at / columns * down * columns + at % columns * across * rows) % points;
    long double angle = whole_turn * (long double)steps / (long double)points;
    long double cosine = cosl(angle), sine = sinl(angle);
    complex_number value = input(position / points * points + (size_t)at);
    re += value.re * cosine + value.im * sine;
    im += value.im * cosine - value.re * sine;
  }
  return (double)hypotl(re - images->re[position], im - images->im[position]);
}

/* Large images are checked at 48 random places. */
static void check(size_t rows, size_t columns, size_t count) {
  size_t total = rows * columns * count, entries = (size_t)roots_count(cls_max(rows, columns));
  complex_number *roots = calloc(entries, sizeof *roots);
  double *values = calloc(2 * total, sizeof *values);
  for (size_t at = 0; at < entries; at++)
    roots[at] = roots_entry(at);
  for (size_t at = 0; at < total; at++) {
    values[at] = input(at).re;
    values[total + at] = input(at).im;
  }
  host_images images = {values, values + total, roots, rows, columns, count};
  host_fft(&images);
  double allowed = 1e-14 * sqrt((double)(rows * columns));
  for (size_t at = 0; at < (total > 1024 ? 48 : total); at++) {
    size_t position = total > 1024 ? (size_t)(random_bits(3, at) % total) : at;
    assert_true(distance_from_definition(&images, position) <= allowed);
  }
  free(values);
  free(roots);
}

UNIT(the_host_fft_is_the_dft) {
  for (size_t length = 1; length <= 32768; length *= 2)
    check(1, length, length < 256 || length == 4096 ? 4 : 1);
}

UNIT(the_host_fft_takes_both_axes) {
  check(2, 2, 8);
  check(8, 32, 2);
  check(128, 64, 1);
  check(2, 4096, 1);
  check(16384, 2, 1);
}

UNIT(roots_are_accurate_at_every_span) {
  enum { LENGTH = 1 << 26 };
  complex_number *roots = calloc((size_t)roots_count(LENGTH), sizeof *roots);
  for (size_t at = 0; at < roots_count(LENGTH); at++)
    roots[at] = roots_entry(at);
  for (size_t span = 1; span < LENGTH; span *= 2)
    for (size_t trial = 0; trial < 200; trial++) {
      size_t k = trial ? (size_t)(random_bits(span, trial) % span) : span - 1;
      long double angle = whole_turn / 2 * (long double)k / (long double)span;
      complex_number root = roots_find(roots, span, k);
      assert_true(hypotl(root.re - cosl(angle), root.im + sinl(angle)) < 1e-15L);
    }
  free(roots);
}
