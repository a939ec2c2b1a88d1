/* Computes every element of y again, since the ReLU rules out a cheaper check by projection.

   The ReLU moves no two numbers further apart, so the bound of a sum holds for its result too. */
#include "benchmarks/network/conv_layer_verify.h"

#include "benchmarks/common/reference.h"
#include "benchmarks/network/conv_layer_problem.h"

#define INLINED static inline __attribute__((always_inline))

enum { RUN_ELEMENTS = 1024, MOST_TERMS = 8 }; /* sums that stay in the cache; terms added at once */

/* The sums for a run of pixels in one row of y. */
typedef struct {
  conv_problem p;
  half_bound halves;
  uint64_t pixels;
  bool has_peaks;
  double *sums, *scales;
  double *peaks;   /* the largest partial sums, if has_peaks: only supplied inputs need them */
  double *values;  /* the part of one row of x that the run's windows cover */
  double *weights; /* terms x filters */
} pixel_run;

/* Adds some terms to each of a pixel's sums. */
INLINED void add_to_pixel(double *restrict sums, double *restrict scales,
                          const double *restrict values, const double *restrict weights,
                          size_t filters, size_t terms, bool is_depthwise) {
  for (size_t filter = 0; filter < filters; filter++) {
    double sum = sums[filter], scale = scales[filter];
#pragma GCC unroll 8
    for (size_t term = 0; term < terms; term++) {
      size_t at = term * filters + filter;
      double product = weights[at] * values[is_depthwise ? at : term];
      sum += product;
      scale += fabs(product);
    }
    sums[filter] = sum;
    scales[filter] = scale;
  }
}

/* Adds terms from `first` of one row of the window to the whole run. */
INLINED void add_to_run(const pixel_run *run, const double *weights, size_t first, size_t terms,
                        bool is_depthwise) {
  size_t filters = (size_t)run->p.filters, step = (size_t)(run->p.stride * run->p.channels);
  const double *values = run->values + (is_depthwise ? first * filters : first);
  for (size_t pixel = 0; pixel < run->pixels; pixel++)
    add_to_pixel(run->sums + pixel * filters, run->scales + pixel * filters, values + pixel * step,
                 weights + first * filters, filters, terms, is_depthwise);
  for (size_t at = 0; run->has_peaks && at < run->pixels * filters; at++)
    run->peaks[at] = fabs(run->sums[at]) > run->peaks[at] ? fabs(run->sums[at]) : run->peaks[at];
}

INLINED void add_all_terms(const pixel_run *run, const double *weights, bool is_depthwise) {
  size_t terms = (size_t)(run->p.terms / run->p.side), done = 0;
  for (; done + MOST_TERMS <= terms; done += MOST_TERMS)
    add_to_run(run, weights, done, MOST_TERMS, is_depthwise);
  for (; done + 3 <= terms; done += 3)
    add_to_run(run, weights, done, 3, is_depthwise);
  for (; done < terms; done++)
    add_to_run(run, weights, done, 1, is_depthwise);
}

static void add_for_layer(const pixel_run *run, const double *weights) {
  if (run->p.is_depthwise)
    add_all_terms(run, weights, true);
  else
    add_all_terms(run, weights, false);
}

/* Adds one row of the window, whose weights start at `weights`. */
void conv_add_window_row(const pixel_run *run, const double *weights);
DEFINE_WITH_WIDE_VECTORS(conv_add_window_row, (const pixel_run *run, const double *weights),
                         add_for_layer, run, weights)

/* The elements of a row of x under this many neighbouring windows. */
static size_t covered(const conv_problem *p, uint64_t pixels) {
  return (size_t)(((pixels - 1) * p->stride + p->side) * p->channels);
}

static double *read_weights(cls_job *job, const conv_problem *p) {
  double *weights = cls_allocate(job, p->terms * p->filters, sizeof *weights);
  double *line = cls_allocate(job, p->terms, sizeof *line);
  if (p->is_depthwise)
    cls_read(job, "w", 0, (size_t)(p->terms * p->filters), weights);
  for (uint64_t filter = 0; !p->is_depthwise && filter < p->filters; filter++) {
    cls_read(job, "w", filter * p->terms, (size_t)p->terms, line);
    for (uint64_t term = 0; term < p->terms; term++)
      weights[term * p->filters + filter] = line[term];
  }
  return weights;
}

/* `row` counts through the images of y. */
static void check_run(cls_job *job, const pixel_run *run, const double *bias, uint64_t row,
                      uint64_t left) {
  const conv_problem *p = &run->p;
  size_t count = (size_t)(run->pixels * p->filters);
  uint64_t margin = p->side / 2, length = p->columns * p->channels;
  for (size_t at = 0; at < count; at++) {
    run->sums[at] = bias[at];
    run->scales[at] = fabs(bias[at]) + run->halves.least_scale;
  }
  if (run->has_peaks)
    memset(run->peaks, 0, count * sizeof *run->peaks);
  for (uint64_t down = 0; down < p->side; down++) {
    uint64_t source = row % p->out_rows * p->stride + down - margin; /* wraps above the image */
    if (source >= p->rows)
      continue;
    read_padded(job, "x", (row / p->out_rows * p->rows + source) * length, length,
                (int64_t)((left * p->stride - margin) * p->channels), covered(p, run->pixels),
                run->values);
    conv_add_window_row(run, run->weights + down * (p->terms / p->side) * p->filters);
  }
  for (size_t at = 0; at < count; at++)
    run->sums[at] = run->sums[at] < 0 ? 0 : run->sums[at];
  cls_expect(job, "y", (row * p->out_columns + left) * p->filters, count, run->sums,
             .scale = run->scales,
             .roundings = run->halves.roundings +
                          sum_roundings(job, (double)p->terms + 1, run->peaks, run->scales, count));
}

/* The sums with the fewest terms are at an image's corners. */
static half_bound bound_of_halves(const cls_job *job, const conv_problem *p) {
  uint64_t reach = p->side / 2 + 1, taps = cls_min(reach, p->rows) * cls_min(reach, p->columns);
  uint64_t fewest = p->terms / (p->side * p->side) * taps + 1;
  return half_sum_bound(job, fewest, conv_has_short_sums(p) ? p->terms + 1 : HALF_CHAIN);
}

void conv_layer_verify(cls_job *job) {
  conv_problem p = conv_problem_of(job);
  uint64_t most = cls_min(p.out_columns, cls_max(4, RUN_ELEMENTS / cls_max(p.filters, p.channels)));
  uint64_t count = most * p.filters;
  double *bias = cls_allocate(job, count, sizeof *bias); /* for each pixel of a run */
  for (uint64_t pixel = 0; pixel < most; pixel++)
    cls_read(job, "bias", 0, (size_t)p.filters, bias + pixel * p.filters);
  pixel_run run = {.p = p,
                   .halves = bound_of_halves(job, &p),
                   .has_peaks = job->has_supplied_inputs,
                   .sums = cls_allocate(job, count, sizeof(double)),
                   .scales = cls_allocate(job, count, sizeof(double)),
                   .peaks = cls_allocate(job, count, sizeof(double)),
                   .values = cls_allocate(job, covered(&p, most), sizeof(double)),
                   .weights = read_weights(job, &p)};
  for (uint64_t row = 0; row < p.batch * p.out_rows; row++) {
    for (uint64_t left = 0; left < p.out_columns; left += most) {
      run.pixels = cls_min(most, p.out_columns - left);
      check_run(job, &run, bias, row, left);
    }
  }
}
