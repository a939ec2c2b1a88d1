/* Compares each transform with the host's: by its L2 norm, and by its worst value. */
#include "benchmarks/fourier/verify.h"

#include "benchmarks/fourier/host_fft.h"
#include "benchmarks/fourier/shape.h"

#include <math.h>

enum { BLOCK_POINTS = CLS_BLOCK / 2 };

/* Keeps the real and the imaginary parts in different sets of the cache. */
enum { IMAGINARY_OFFSET = 136 };

/* In fp16 each pass rounds its results to half. Each rounding adds 0.4 roundoffs to the L2 error,
   as the root of a sum of squares, so two roundoffs cover 20 passes. */
enum { HALF_ROUNDINGS = 2 };

typedef struct {
  double squared_error, squared_norm, largest;
  double worst_error, worst_expected;
  uint64_t worst_position;
} error_sums;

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

/* A NaN never becomes the worst error, but it makes the sum of squares NaN. */
static inline void add_value(error_sums *sums, double actual, double expected, uint64_t position) {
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

/* Point `at` of the expected values belongs at `place` in y. */
static inline void add_point(error_sums *sums, const double actual[2], const host_images *expected,
                             size_t at, uint64_t place) {
  add_value(sums, actual[0], expected->re[at], 2 * place);
  add_value(sums, actual[1], expected->im[at], 2 * place + 1);
}

/* One wrong value among N moves the norm by a share of only 1 / sqrt(N), hence the second check.
   Its scale is the largest value, since a pure tone's errors gather in a few values too. */
static void check_transform(cls_job *job, error_sums sums, uint64_t transform, size_t points) {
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
  error_sums sums = {0};
  for (size_t at = 0; at < count; at++) {
    if (at % BLOCK_POINTS == 0)
      cls_read(job, "y", 2 * (start + at), cls_block_length(2 * at, 2 * count), actual);
    add_point(&sums, actual + at % BLOCK_POINTS * 2, expected, at, start + at);
    if (((at + 1) & (points - 1)) == 0) {
      check_transform(job, sums, (start + at) >> bits_of(points), points);
      sums = (error_sums){0};
    }
  }
}

static void verify_whole(cls_job *job, fourier_shape shape, const host_images *images) {
  size_t points = images->rows * images->columns;
  for (uint64_t first = 0; first < shape.count; first += images->count) {
    size_t count = (size_t)cls_min(images->count, shape.count - first);
    size_t contiguous = shape.hop == points ? count : 1;
    for (size_t at = 0; at < count; at += contiguous)
      load(job, (first + at) * shape.hop, contiguous * points, images->re + at * points,
           images->im + at * points);
    host_fft(images);
    compare(job, images, first * points, count * points);
  }
}

/* Every `parts`th frequency along a transform's outer axis, from frequency `residue`. Neighbours
   on that axis are `inner` apart. */
typedef struct {
  const host_images *images;
  size_t parts, residue, inner;
} frequency_subset;

/* exp(-2 pi i k / length), for k below length. */
static inline complex_number whole_turn(const complex_number *roots, size_t length, size_t k) {
  complex_number root = roots_find(roots, length / 2, k & (length / 2 - 1));
  return k < length / 2 ? root : (complex_number){-root.re, -root.im};
}

/* Those frequencies are the transform of a sum of the signal's parts, times twiddles: one
   step of decimation in frequency. */
static void load_subset(cls_job *job, frequency_subset subset, uint64_t from) {
  const host_images *images = subset.images;
  size_t points = images->rows * images->columns;
  unsigned shift = bits_of(subset.inner);
  for (size_t first = 0; first < points; first += BLOCK_POINTS) {
    double values[CLS_BLOCK];
    complex_number sums[BLOCK_POINTS] = {0};
    for (size_t part = 0; part < subset.parts; part++) {
      complex_number root =
          whole_turn(images->roots, subset.parts, part * subset.residue % subset.parts);
      cls_read(job, "x", 2 * (from + part * points + first), CLS_BLOCK, values);
      for (size_t at = 0; at < BLOCK_POINTS; at++) {
        complex_number term =
            complex_product((complex_number){values[2 * at], values[2 * at + 1]}, root);
        sums[at] = (complex_number){sums[at].re + term.re, sums[at].im + term.im};
      }
    }
    for (size_t at = first; at < first + BLOCK_POINTS; at++) {
      complex_number rotated = complex_product(
          sums[at - first], whole_turn(images->roots, subset.parts * points >> shift,
                                       subset.residue * (at >> shift)));
      images->re[at] = rotated.re;
      images->im[at] = rotated.im;
    }
  }
}

static error_sums compare_subset(cls_job *job, frequency_subset subset, uint64_t start,
                                 error_sums sums) {
  double actual[CLS_BLOCK];
  size_t block = SIZE_MAX;
  for (size_t at = 0; at < subset.images->rows * subset.images->columns; at++) {
    size_t within = at & (subset.inner - 1);
    size_t place = (at - within) * subset.parts + subset.residue * subset.inner + within;
    if (place / BLOCK_POINTS != block) {
      block = place / BLOCK_POINTS;
      cls_read(job, "y", 2 * (start + block * BLOCK_POINTS), CLS_BLOCK, actual);
    }
    add_point(&sums, actual + place % BLOCK_POINTS * 2, subset.images, at, start + place);
  }
  return sums;
}

static void verify_in_parts(cls_job *job, fourier_shape shape, const host_images *images,
                            size_t parts) {
  size_t points = (size_t)fourier_points(shape);
  frequency_subset subset = {images, parts, .inner = shape.rows > 1 ? images->columns : 1};
  for (uint64_t transform = 0; transform < shape.count; transform++) {
    error_sums sums = {0};
    for (subset.residue = 0; subset.residue < parts; subset.residue++) {
      load_subset(job, subset, transform * shape.hop);
      host_fft(images);
      sums = compare_subset(job, subset, transform * points, sums);
    }
    check_transform(job, sums, transform, points);
  }
}

static const complex_number *make_roots(cls_job *job, uint64_t length) {
  complex_number *roots = cls_allocate(job, roots_count(length), sizeof *roots);
  for (size_t at = 0; at < roots_count(length); at++)
    roots[at] = roots_entry(at);
  return roots;
}

/* A long transform is checked in parts, where its reference in double would be larger than y. */
static size_t parts_of(const cls_job *job, fourier_shape shape) {
  uint64_t wanted = sizeof(double) / cls_type_bytes(job->precision) / cls_power_below(shape.count);
  uint64_t limit =
      cls_min(fourier_points(shape) / CLS_BLOCK, shape.rows > 1 ? shape.rows : shape.columns);
  return (size_t)cls_max(1, cls_min(wanted, limit));
}

void fourier_verify(cls_job *job) {
  fourier_shape shape = fourier_shape_of(job);
  size_t parts = parts_of(job, shape);
  size_t points = (size_t)fourier_points(shape) / parts, total = (size_t)cls_max(points, CLS_BLOCK);
  size_t rows = (size_t)cls_divide_up(shape.rows, parts);
  host_images images = {.re = cls_allocate(job, total, sizeof(double)),
                        .im =
                            (double *)cls_allocate(job, total + IMAGINARY_OFFSET, sizeof(double)) +
                            IMAGINARY_OFFSET,
                        .roots = make_roots(job, cls_max(shape.rows, shape.columns)),
                        .rows = rows,
                        .columns = points / rows,
                        .count = total >> bits_of(points)};
  if (parts > 1)
    verify_in_parts(job, shape, &images, parts);
  else
    verify_whole(job, shape, &images);
}
