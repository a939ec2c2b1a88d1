/* Decimation in time, with a level for each prime factor, twos first. It goes depth first, so that
   most levels run in the cache. */
#include "benchmarks/fourier/host_fft.h"

enum { TILE_BITS = 3, RUN = 256, CACHED_POINTS = 2048 };

/* Keeps the real and the imaginary parts in different sets of the cache. */
enum { IMAGINARY_OFFSET = 136 };

host_points host_points_make(cls_job *job, size_t count) {
  double *re = cls_allocate(job, count, sizeof *re);
  double *im = cls_allocate(job, (uint64_t)count + IMAGINARY_OFFSET, sizeof *im);
  return (host_points){re, im + IMAGINARY_OFFSET};
}

host_fft host_fft_plan(cls_job *job, size_t length, size_t inner) {
  host_fft plan = {.length = length,
                   .inner = inner,
                   .primes = small_factors(length),
                   .roots = roots_make(job, length)};
  size_t odd = length >> bits_of(length);
  if (odd > 1) {
    factor_list odd_primes = small_factors(odd);
    plan.residues = cls_allocate(job, odd, sizeof *plan.residues);
    plan.spare = cls_allocate(job, length * inner, sizeof *plan.spare);
    for (size_t piece = 0; piece < odd; piece++)
      plan.residues[piece] = (uint32_t)reverse_digits(piece, &odd_primes);
  }
  return plan;
}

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

/* Reverses `bits` bits of each position, in tiles of the lowest and the highest ones, which use
   whole cache lines. */
static void reverse_bits(double *values, size_t total, unsigned bits, size_t inner) {
  unsigned edge = (unsigned)cls_min(TILE_BITS, bits / 2);
  size_t side = (size_t)1 << edge, pitch = (size_t)1 << (bits - edge), mirror[1 << TILE_BITS];
  for (size_t at = 0; at < side; at++)
    mirror[at] = reverse(at, edge);
  for (size_t middle = 0; middle < pitch >> edge; middle++) {
    size_t partner = reverse(middle, bits - 2 * edge);
    for (size_t at = 0; middle <= partner && at < side * side; at++) {
      size_t high = at >> edge, low = at & (side - 1);
      size_t from = high * pitch + middle * side + low;
      size_t to = mirror[low] * pitch + partner * side + mirror[high];
      if (middle < partner || from < to)
        for (size_t first = 0; first < total; first += inner << bits)
          swap_runs(values + first + from * inner, values + first + to * inner, inner);
    }
  }
}

/* Digit reversal: deals each transform into pieces whose length is a power of two, and reverses the
   bits within those. */
static void reorder(const host_fft *plan, double *values, size_t total) {
  unsigned bits = bits_of(plan->length);
  size_t odd = plan->length >> bits, inner = plan->inner, size = plan->length * inner;
  for (double *to = values; odd > 1 && to < values + total;) {
    memcpy(plan->spare, to, size * sizeof *to);
    for (size_t piece = 0; piece < odd; piece++)
      for (size_t from = plan->residues[piece] * inner; from < size; from += odd * inner)
        for (size_t at = 0; at < inner; at++)
          *to++ = plan->spare[from + at];
  }
  reverse_bits(values, total, bits, inner);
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

/* A level over `count` points, which merges transforms of `span` points, `prime` at a time. */
typedef struct {
  host_points points;
  size_t count, span, prime;
} level;

static void run_even_level(const host_fft *plan, level each) {
  double *re = each.points.re, *im = each.points.im, w_re[RUN], w_im[RUN];
  size_t gap = each.span * plan->inner, step = plan->length / (2 * each.span), k = 0, within = 0;
  for (size_t offset = 0; offset < gap; offset += RUN) {
    size_t run = (size_t)cls_min(RUN, gap - offset);
    for (size_t at = 0; at < run; at++) {
      host_set((host_points){w_re, w_im}, at, roots_find(plan->roots, k));
      if (++within == plan->inner) {
        within = 0;
        k += step;
      }
    }
    for (size_t at = offset; at < each.count; at += 2 * gap)
      butterflies(re + at, im + at, re + at + gap, im + at + gap, w_re, w_im, run);
  }
}

/* Inputs j and p - j meet conjugate roots, so their sum takes the cosines and their difference the
   sines, and outputs q and p - q share both results. */
static void odd_butterfly(level each, size_t at, size_t gap, const complex_number *twiddles,
                          const complex_number *roots) {
  size_t prime = each.prime;
  complex_number sums[LARGEST_PRIME], differences[LARGEST_PRIME];
  complex_number first = host_get(each.points, at), total = first;
  for (size_t j = 1; j <= prime / 2; j++) {
    complex_number a = complex_product(host_get(each.points, at + j * gap), twiddles[j]);
    complex_number b =
        complex_product(host_get(each.points, at + (prime - j) * gap), twiddles[prime - j]);
    sums[j] = complex_sum(a, b);
    differences[j] = (complex_number){a.re - b.re, a.im - b.im};
    total = complex_sum(total, sums[j]);
  }
  host_set(each.points, at, total);
  for (size_t q = 1; q <= prime / 2; q++) {
    complex_number even = first, odd = {0, 0};
    for (size_t j = 1, k = q; j <= prime / 2; j++, k += k + q < prime ? q : q - prime) {
      even =
          complex_sum(even, (complex_number){roots[k].re * sums[j].re, roots[k].re * sums[j].im});
      odd = complex_sum(
          odd, (complex_number){roots[k].im * differences[j].re, roots[k].im * differences[j].im});
    }
    host_set(each.points, at + q * gap, (complex_number){even.re - odd.im, even.im + odd.re});
    host_set(each.points, at + (prime - q) * gap,
             (complex_number){even.re + odd.im, even.im - odd.re});
  }
}

static void run_odd_level(const host_fft *plan, level each) {
  size_t gap = each.span * plan->inner, step = plan->length / (each.prime * each.span);
  complex_number roots[LARGEST_PRIME], twiddles[LARGEST_PRIME];
  for (size_t j = 0; j < each.prime; j++)
    roots[j] = root_of_unity(j, each.prime);
  for (size_t k = 0; k < each.span; k++) {
    for (size_t j = 0; j < each.prime; j++)
      twiddles[j] = roots_find(plan->roots, j * k * step);
    for (size_t first = k * plan->inner; first < each.count; first += each.prime * gap)
      for (size_t at = first; at < first + plan->inner; at++)
        odd_butterfly(each, at, gap, twiddles, roots);
  }
}

static host_points points_from(host_points points, size_t first) {
  return (host_points){points.re + first, points.im + first};
}

/* Runs the first `levels` levels. More points than the cache holds must be a single transform. */
static void run_levels(const host_fft *plan, host_points points, size_t count, size_t levels) {
  size_t done = levels > 0 && count > CACHED_POINTS ? levels - 1 : 0;
  size_t part = done ? count / (size_t)plan->primes.items[done] : 0;
  for (size_t first = 0; done && first < count; first += part)
    run_levels(plan, points_from(points, first), part, done);
  for (size_t at = 0, span = 1; at < levels; span *= (size_t)plan->primes.items[at++]) {
    level each = {points, count, span, (size_t)plan->primes.items[at]};
    if (at >= done)
      (each.prime == 2 ? run_even_level : run_odd_level)(plan, each);
  }
}

void host_fft_run(const host_fft *plan, host_points points, size_t total) {
  size_t size = plan->length * plan->inner, part = size * (size_t)cls_max(1, CACHED_POINTS / size);
  for (size_t first = 0; first < total; first += part) {
    size_t count = (size_t)cls_min(part, total - first);
    reorder(plan, points.re + first, count);
    reorder(plan, points.im + first, count);
    run_levels(plan, points_from(points, first), count, plan->primes.count);
  }
}
