/* Compares each transform with the host's: by its L2 norm, and by its worst value. */
#include "benchmarks/fourier/verify.h"

#include "benchmarks/fourier/host_dft.h"
#include "benchmarks/fourier/shape.h"

#include <math.h>

enum { BLOCK_POINTS = CLS_BLOCK / 2 };

/* In fp16 each pass rounds its results to half. Each rounding adds 0.4 roundoffs to the L2 error,
   as the root of a sum of squares, so two roundoffs cover 20 passes. */
enum { HALF_ROUNDINGS = 2 };

typedef struct {
  double squared_error, squared_norm, largest;
  double worst_error, worst_expected;
  uint64_t worst_position;
} error_sums;

/* The host's copy of `count` images, and the plans that transform it. */
typedef struct {
  host_points values;
  size_t rows, columns, count;
  host_dft across, down;
  double roundings;
} host_images;

/* A level of radix 2 rounds each value twice, in the twiddle's product and in the sum. The
   butterflies preserve norms, up to their common scale, so the levels' relative errors add. A level
   of prime p is a product and a sum of p terms, which counts as log2 p levels, rounded up.

   Bluestein's algorithm is two transforms of about 2 n points, and three products that count as a
   level each. Its chirp and filter are made in double. The filter's values are of like size, so it
   weighs the errors as it does the signal. */
static double levels_of(uint64_t length) {
  if (!is_smooth(length))
    return 2 * ceil(log2(2 * (double)length)) + 3;
  factor_list primes = small_factors(length);
  double levels = 0;
  for (size_t at = 0; at < primes.count; at++)
    levels += ceil(log2((double)primes.items[at]));
  return levels;
}

static double roundings_of(const cls_job *job, fourier_shape shape) {
  double roundings = 2 * (levels_of(shape.rows) + levels_of(shape.columns));
  if (job->precision == CLS_FP16 && fourier_points(shape) > 1)
    roundings += HALF_ROUNDINGS * cls_roundoff(CLS_FP16) / cls_roundoff(CLS_FP32);
  return roundings;
}

static void transform_images(const host_images *images, size_t count) {
  host_dft_run(&images->across, images->values, count * images->rows * images->columns);
  if (images->rows > 1)
    host_dft_run(&images->down, images->values, count * images->rows * images->columns);
}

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
  add_value(sums, actual[0], expected->values.re[at], 2 * place);
  add_value(sums, actual[1], expected->values.im[at], 2 * place + 1);
}

/* One wrong value among N moves the norm by a share of only 1 / sqrt(N), hence the second check.
   Its scale is the largest value, since a pure tone's errors gather in a few values too. */
static void check_transform(cls_job *job, error_sums sums, uint64_t transform, double roundings) {
  double norm = sqrt(sums.squared_norm), scale = 2 * sums.largest;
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
  for (size_t at = 0, end = points; at < count; at++) {
    if (at % BLOCK_POINTS == 0)
      cls_read(job, "y", 2 * (start + at), cls_block_length(2 * at, 2 * count), actual);
    add_point(&sums, actual + at % BLOCK_POINTS * 2, expected, at, start + at);
    if (at + 1 == end) {
      check_transform(job, sums, (start + at) / points, expected->roundings);
      end += points;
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
      load(job, (first + at) * shape.hop, contiguous * points, images->values.re + at * points,
           images->values.im + at * points);
    transform_images(images, count);
    compare(job, images, first * points, count * points);
  }
}

/* Every `parts`th frequency along a transform's outer axis, from frequency `residue`. Neighbours
   on that axis are `inner` apart. */
typedef struct {
  const host_images *images;
  size_t parts, residue, inner;
  root_table roots; /* of the outer axis's length */
} frequency_subset;

/* Those frequencies are the transform of a sum of the signal's parts, times twiddles: one
   step of decimation in frequency. */
static void load_subset(cls_job *job, frequency_subset subset, uint64_t from) {
  const host_images *images = subset.images;
  size_t points = images->rows * images->columns;
  for (size_t first = 0; first < points; first += BLOCK_POINTS) {
    size_t count = (size_t)cls_min(BLOCK_POINTS, points - first);
    double values[CLS_BLOCK];
    complex_number sums[BLOCK_POINTS] = {0};
    for (size_t part = 0; part < subset.parts; part++) {
      complex_number root = root_of_unity(part * subset.residue, subset.parts);
      cls_read(job, "x", 2 * (from + part * points + first), 2 * count, values);
      for (size_t at = 0; at < count; at++)
        sums[at] = complex_sum(
            sums[at], complex_product((complex_number){values[2 * at], values[2 * at + 1]}, root));
    }
    for (size_t at = first; at < first + count; at++) {
      size_t k = subset.residue * (subset.inner > 1 ? at / subset.inner : at);
      host_set(images->values, at, complex_product(sums[at - first], roots_find(subset.roots, k)));
    }
  }
}

static error_sums compare_subset(cls_job *job, frequency_subset subset, uint64_t start,
                                 error_sums sums) {
  double actual[CLS_BLOCK];
  size_t points = subset.images->rows * subset.images->columns, block = SIZE_MAX;
  for (size_t first = 0; first < points; first += subset.inner) {
    for (size_t within = 0; within < subset.inner; within++) {
      size_t place = first * subset.parts + subset.residue * subset.inner + within;
      if (place / BLOCK_POINTS != block) {
        block = place / BLOCK_POINTS;
        cls_read(job, "y", 2 * (start + block * BLOCK_POINTS),
                 cls_block_length((uint64_t)block * CLS_BLOCK, 2 * (uint64_t)points * subset.parts),
                 actual);
      }
      add_point(&sums, actual + place % BLOCK_POINTS * 2, subset.images, first + within,
                start + place);
    }
  }
  return sums;
}

static uint64_t outer_length(fourier_shape shape) {
  return shape.rows > 1 ? shape.rows : shape.columns;
}

static void verify_in_parts(cls_job *job, fourier_shape shape, const host_images *images,
                            size_t parts) {
  frequency_subset subset = {images, parts, .inner = shape.rows > 1 ? images->columns : 1,
                             .roots = roots_make(job, outer_length(shape))};
  for (uint64_t transform = 0; transform < shape.count; transform++) {
    error_sums sums = {0};
    for (subset.residue = 0; subset.residue < parts; subset.residue++) {
      load_subset(job, subset, transform * shape.hop);
      transform_images(images, 1);
      sums = compare_subset(job, subset, transform * fourier_points(shape), sums);
    }
    check_transform(job, sums, transform, images->roundings);
  }
}

/* A long transform is checked in parts, where its reference in double would be larger than y and
   its outer axis has a small divisor. */
static size_t parts_of(const cls_job *job, fourier_shape shape) {
  uint64_t wanted = sizeof(double) / cls_type_bytes(job->precision) / cls_power_below(shape.count);
  uint64_t parts = cls_max(1, cls_min(wanted, fourier_points(shape) / CLS_BLOCK));
  while (outer_length(shape) % parts != 0)
    parts--;
  return (size_t)parts;
}

void fourier_verify(cls_job *job) {
  fourier_shape shape = fourier_shape_of(job);
  size_t parts = parts_of(job, shape), points = (size_t)fourier_points(shape) / parts;
  size_t rows = (size_t)cls_divide_up(shape.rows, parts), columns = points / rows;
  size_t count = (size_t)cls_max(1, CLS_BLOCK / points);
  host_images images = {.values = host_points_make(job, count * points),
                        .rows = rows,
                        .columns = columns,
                        .count = count,
                        .across = host_dft_plan(job, columns, 1),
                        .down = host_dft_plan(job, rows, columns),
                        .roundings = roundings_of(job, shape)};
  if (parts > 1)
    verify_in_parts(job, shape, &images, parts);
  else
    verify_whole(job, shape, &images);
}
