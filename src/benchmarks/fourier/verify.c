/* Compares each transform with the host's: by its L2 norm, and by its worst value. */
#include "benchmarks/fourier/fourier.h"
#include "benchmarks/fourier/host_fft.h"

#include <math.h>

enum { BLOCK_POINTS = CLS_BLOCK / 2 };

/* Keeps the real and the imaginary parts in different sets of the cache. */
enum { STAGGER = 136 };

/* Passes hand halves on through y. Each rounding adds 0.4 roundoffs to the L2 error, as the root of
   a sum of squares, so two roundoffs cover 20 passes. */
enum { HALF_ROUNDINGS = 2 };

typedef struct {
  double squared_error, squared_norm, largest;
  double worst_error, worst_expected;
  uint64_t worst_position;
} tally;

static void load(cls_job *job, uint64_t from, size_t count, double *re, double *im) {
  double values[CLS_BLOCK];
  for (size_t first = 0; first < count; first += BLOCK_POINTS) {
    size_t length = (size_t)cls_min(BLOCK_POINTS, count - first);
    cls_read(job, "x", 2 * (from + first), 2 * length, values);
    for (size_t at = 0; at < length; at++) {
      re[first + at] = values[2 * at];
      im[first + at] = values[2 * at + 1];
    }
  }
}

/* A NaN passes the worst error by, but stays in the sum. */
static inline void add_value(tally *sums, double actual, double expected, uint64_t position) {
  double error = fabs(actual - expected);
  sums->squared_error += error * error;
  sums->squared_norm += expected * expected;
  if (fabs(expected) > sums->largest)
    sums->largest = fabs(expected);
  if (error > sums->worst_error) {
    sums->worst_error = error;
    sums->worst_expected = expected;
    sums->worst_position = position;
  }
}

/* One wrong value among N moves the norm by a share of only 1 / sqrt(N), hence the second check.
   Its scale is the largest value, since a pure tone's errors gather in a few values too. */
static void judge(cls_job *job, tally sums, uint64_t transform, size_t points) {
  double norm = sqrt(sums.squared_norm), scale = 2 * sums.largest;
  double roundings = 2.0 * bits_of(points);
  if (job->precision == CLS_FP16 && points > 1)
    roundings += HALF_ROUNDINGS * cls_roundoff(CLS_FP16) / cls_roundoff(CLS_FP32);
  if (sums.worst_error > 0 && scale < norm)
    cls_expect(job, "y", sums.worst_position, 1, &sums.worst_expected, &scale, roundings);
  cls_expect_small(job, "y", "l2", transform, .error = sqrt(sums.squared_error), .scale = norm,
                   .roundings = roundings, .magnitude = norm);
}

/* Compares `count` points from point `start` of y. */
static void compare(cls_job *job, const host_images *expected, uint64_t start, size_t count) {
  size_t points = expected->rows * expected->columns;
  double actual[CLS_BLOCK];
  tally sums = {0};
  for (size_t at = 0; at < count; at++) {
    uint64_t position = 2 * (start + at);
    if (at % BLOCK_POINTS == 0)
      cls_read(job, "y", position, cls_block_length(2 * at, 2 * count), actual);
    add_value(&sums, actual[at % BLOCK_POINTS * 2], expected->re[at], position);
    add_value(&sums, actual[at % BLOCK_POINTS * 2 + 1], expected->im[at], position + 1);
    if (((at + 1) & (points - 1)) == 0) {
      judge(job, sums, (start + at) >> bits_of(points), points);
      sums = (tally){0};
    }
  }
}

static const complex_number *make_roots(cls_job *job, uint64_t length) {
  complex_number *roots = cls_allocate(job, roots_count(length), sizeof *roots);
  for (size_t at = 0; at < roots_count(length); at++)
    roots[at] = roots_entry(at);
  return roots;
}

void fourier_verify(cls_job *job) {
  fourier_shape shape = fourier_shape_of(job);
  size_t points = (size_t)fourier_points(shape), total = (size_t)cls_max(points, CLS_BLOCK);
  host_images images = {.re = cls_allocate(job, total, sizeof(double)),
                        .im =
                            (double *)cls_allocate(job, total + STAGGER, sizeof(double)) + STAGGER,
                        .roots = make_roots(job, cls_max(shape.rows, shape.columns)),
                        .rows = (size_t)shape.rows,
                        .columns = (size_t)shape.columns,
                        .count = total / points};
  for (uint64_t first = 0; first < shape.count; first += images.count) {
    size_t count = (size_t)cls_min(images.count, shape.count - first);
    size_t in_a_row = shape.hop == points ? count : 1;
    for (size_t at = 0; at < count; at += in_a_row)
      load(job, (first + at) * shape.hop, in_a_row * points, images.re + at * points,
           images.im + at * points);
    host_fft(&images);
    compare(job, &images, first * points, count * points);
  }
}
