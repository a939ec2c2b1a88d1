/* Radix 2, depth first so that most levels run in the cache. */
#include "benchmarks/fourier/host_fft.h"

#include "benchmarks/fourier/shape.h"

enum { TILE_BITS = 3, RUN = 256, CACHED_POINTS = 2048 };

/* `length` points, `inner` apart. */
typedef struct {
  const host_images *images;
  size_t length, inner;
} axis;

static size_t reverse(size_t value, unsigned bits) {
  size_t reversed = 0;
  for (unsigned bit = 0; bit < bits; bit++)
    reversed = reversed << 1 | (value >> bit & 1);
  return reversed;
}

static void swap_runs(double *restrict a, double *restrict b, size_t count) {
  for (size_t at = 0; at < count; at++) {
    double kept = a[at];
    a[at] = b[at];
    b[at] = kept;
  }
}

/* Bit reversal, in tiles of the lowest and the highest bits, which use whole cache lines. */
static void reorder(axis along, double *values, size_t total) {
  unsigned bits = bits_of(along.length), edge = (unsigned)cls_min(TILE_BITS, bits / 2);
  size_t side = (size_t)1 << edge, pitch = along.length >> edge, mirror[1 << TILE_BITS];
  for (size_t at = 0; at < side; at++)
    mirror[at] = reverse(at, edge);
  for (size_t middle = 0; middle < pitch >> edge; middle++) {
    size_t partner = reverse(middle, bits - 2 * edge);
    for (size_t at = 0; middle <= partner && at < side * side; at++) {
      size_t high = at >> edge, low = at & (side - 1);
      size_t from = high * pitch + middle * side + low;
      size_t to = mirror[low] * pitch + partner * side + mirror[high];
      if (middle < partner || from < to)
        for (size_t first = 0; first < total; first += along.length * along.inner)
          swap_runs(values + first + from * along.inner, values + first + to * along.inner,
                    along.inner);
    }
  }
}

static void butterflies(double *restrict a_re, double *restrict a_im, double *restrict b_re,
                        double *restrict b_im, const double *w_re, const double *w_im,
                        size_t count) {
  for (size_t at = 0; at < count; at++) {
    double re = b_re[at] * w_re[at] - b_im[at] * w_im[at];
    double im = b_re[at] * w_im[at] + b_im[at] * w_re[at];
    /* Loaded before any store: a load waits for an earlier store whose address is a
       multiple of 4 KiB away (4K aliasing). */
    complex_number a = {a_re[at], a_im[at]};
    a_re[at] = a.re + re;
    a_im[at] = a.im + im;
    b_re[at] = a.re - re;
    b_im[at] = a.im - im;
  }
}

/* One level: the butterflies of values that are `gap` apart, among `count` from `first`. */
static void run_level(axis along, size_t first, size_t count, size_t gap) {
  if (gap < along.inner || gap >= along.length * along.inner)
    return;
  double *re = along.images->re, *im = along.images->im, w_re[RUN], w_im[RUN];
  size_t run = (size_t)cls_min(RUN, gap);
  unsigned shift = bits_of(along.inner);
  for (size_t offset = 0; offset < gap; offset += run) {
    for (size_t at = 0; at < run; at++) {
      complex_number root = roots_find(along.images->roots, gap >> shift, (offset + at) >> shift);
      w_re[at] = root.re;
      w_im[at] = root.im;
    }
    for (size_t at = first + offset; at < first + count; at += 2 * gap)
      butterflies(re + at, im + at, re + at + gap, im + at + gap, w_re, w_im, run);
  }
}

static void run_levels(axis along, size_t first, size_t count) {
  if (count > CACHED_POINTS) {
    run_levels(along, first, count / 2);
    run_levels(along, first + count / 2, count / 2);
  }
  for (size_t gap = count > CACHED_POINTS ? count / 2 : 1; gap < count; gap *= 2)
    run_level(along, first, count, gap);
}

void host_fft(const host_images *images) {
  size_t total = images->count * images->rows * images->columns;
  const axis axes[] = {{images, images->columns, 1}, {images, images->rows, images->columns}};
  for (size_t at = 0; at < CLS_LENGTH(axes); at++) {
    /* Where a transform outgrows the cache, each is reordered by itself. */
    size_t part = (size_t)cls_min(total, cls_max(CACHED_POINTS, axes[at].length * axes[at].inner));
    for (size_t first = 0; first < total; first += part) {
      reorder(axes[at], images->re + first, part);
      reorder(axes[at], images->im + first, part);
      run_levels(axes[at], first, part);
    }
  }
}
