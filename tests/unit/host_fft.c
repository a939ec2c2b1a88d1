/* Tests of the transforms' reference against the definition. */
#include "unit.h"

#include "base/heap.h"
#include "base/random.h"
#include "benchmarks/fourier/host_dft.h"

#include <math.h>

static const long double whole_turn = 6.283185307179586476925286766559L;

/* A job that can only allocate. */
static arena pool;

static void *allocate(cls_job *job, uint64_t count, size_t size) {
  (void)job;
  return arena_allocate(&pool, (size_t)count, size);
}

static cls_job allocator = {.api = &(const cls_api){.allocate = allocate}};

static complex_number input(size_t at) {
  return (complex_number){random_unit(1, at) - 0.5, random_unit(2, at) - 0.5};
}

static double distance_from_definition(host_points values, size_t rows, size_t columns,
                                       size_t position) {
  size_t points = rows * columns;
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
  return (double)hypotl(re - values.re[position], im - values.im[position]);
}

/* Large images are checked at 24 random places. */
static void check(size_t rows, size_t columns, size_t count) {
  size_t total = rows * columns * count;
  host_points values = host_points_make(&allocator, total);
  for (size_t at = 0; at < total; at++)
    host_set(values, at, input(at));
  host_dft across = host_dft_plan(&allocator, columns, 1);
  host_dft down = host_dft_plan(&allocator, rows, columns);
  host_dft_run(&across, values, total);
  host_dft_run(&down, values, total);
  double allowed = 1e-14 * sqrt((double)(rows * columns));
  for (size_t at = 0; at < (total > 256 ? 24 : total); at++) {
    size_t position = total > 256 ? (size_t)(random_bits(3, at) % total) : at;
    assert_true(distance_from_definition(values, rows, columns, position) <= allowed);
  }
  arena_free(&pool);
}

UNIT(the_host_transform_is_the_dft) {
  for (size_t length = 1; length <= 100; length++)
    check(1, length, 2);
  for (size_t length = 128; length <= 32768; length *= 2)
    check(1, length, length == 4096 ? 4 : 1);
  const size_t lengths[] = {961, 1000, 4099, 6561, 9240, 37 * 256};
  for (size_t at = 0; at < CLS_LENGTH(lengths); at++)
    check(1, lengths[at], 3);
}

UNIT(the_host_transform_takes_both_axes) {
  const size_t sides[][2] = {{2, 2},   {8, 32},  {128, 64}, {2, 4096}, {16384, 2},
                             {90, 75}, {64, 37}, {41, 6},   {3, 2500}};
  for (size_t at = 0; at < CLS_LENGTH(sides); at++)
    check(sides[at][0], sides[at][1], 2);
}

UNIT(roots_are_accurate_at_every_order) {
  for (size_t order = 1; order < 1 << 26; order += order / 2 + 1) {
    root_table roots = roots_make(&allocator, order);
    for (size_t trial = 0; trial < 200; trial++) {
      size_t k = trial ? (size_t)(random_bits(order, trial) % order) : order - 1;
      long double angle = whole_turn * (long double)k / (long double)order;
      complex_number root = roots_find(roots, k);
      assert_true(hypotl(root.re - cosl(angle), root.im + sinl(angle)) < 1e-15L);
    }
    arena_free(&pool);
  }
}
