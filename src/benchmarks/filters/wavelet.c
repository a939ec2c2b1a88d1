/* wavelet: one level of the CCSDS 122.0 9/7 transform. */
#include "benchmarks/common/reference.h"
#include "benchmarks/common/stream.h"

enum { RADIUS = 4 }; /* of the longer filter, to each side */

static const char *broken_rule(const cls_job *job) {
  return job->size[0] % 2 || job->size[0] < 6 ? "the size must be even, and 6 or more" : NULL;
}

static void plan(cls_job *job) {
  double bound = cls_is_float(job->precision) ? 1 : 0x1p24; /* sums stay within 31 bits */
  cls_declare(job, .name = "x", .role = CLS_INPUT, .shape = {job->size[0]}, .low = -bound,
              .high = bound);
  cls_declare(job, .name = "y", .role = CLS_OUTPUT, .shape = {job->size[0]});
}

static void launch(cls_job *job, cls_range range) {
  cls_launch(job, "wavelet", range, cls_arg_buffer("x"), cls_arg_buffer("y"),
             cls_arg_index(job->size[0]));
}

static void naive(cls_job *job) {
  cls_program(job, "filters/wavelet_naive.cl");
  launch(job, cls_range_1d(job->size[0] / 2, usual_group(job)));
}

static void tuned(cls_job *job) {
  uint64_t pairs = job->size[0] / 2;
  bool cpu = cls_takes_cpu_path(job);
  bool is_staged = cpu && cls_group_size(job, 1) == 1;
  cls_program(job, is_staged ? "filters/wavelet_staged.cl" : "filters/wavelet.cl");
  uint64_t width = cls_knob(
      job, "width", cpu ? stream_width(job) : gpu_share(job, pairs, cls_min(4, stream_width(job))));
  uint64_t skew =
      pairs % (is_staged ? cls_max(width, CACHE_LINE / cls_type_bytes(job->precision)) : width);
  cls_define(job, "SKEW", skew);
  launch(job, stream_tuned(job, pairs + skew, 4));
}

/* Reads samples from RADIUS before the pair `first` to RADIUS after the last of `count`. */
static void read_mirrored(cls_job *job, uint64_t first, size_t count, double *line) {
  int64_t n = (int64_t)job->size[0], start = 2 * (int64_t)first - RADIUS;
  int64_t length = 2 * (int64_t)(count + RADIUS);
  read_padded(job, "x", 0, job->size[0], start, (size_t)length, line);
  for (int64_t at = start; at < 0; at++)
    cls_read(job, "x", (uint64_t)-at, 1, &line[at - start]);
  for (int64_t at = n; at < start + length; at++)
    cls_read(job, "x", (uint64_t)(2 * (n - 1) - at), 1, &line[at - start]);
}

typedef struct {
  double values[CLS_BLOCK], scales[CLS_BLOCK];
} band;

/* A symmetric filter of RADIUS + 1 distinct taps, at every other sample. */
static void filter(const double *taps, const double *x, size_t count, band *out) {
  for (size_t j = 0; j < count; j++, x += 2) {
    double sum = taps[0] * x[0], scale = fabs(sum);
#pragma GCC unroll 4
    for (int t = 1; t <= RADIUS; t++) {
      sum += taps[t] * (x[-t] + x[t]);
      scale += fabs(taps[t]) * (fabs(x[-t]) + fabs(x[t]));
    }
    out->values[j] = sum;
    out->scales[j] = scale;
  }
}

static void transform_floats(const double *x, size_t count, band *coarse, band *detail) {
  static const double low[RADIUS + 1] = {0.852698679009, 0.377402855613, -0.110624404418,
                                         -0.023849465020, 0.037828455507};
  static const double high[RADIUS + 1] = {-0.788485616406, 0.418092273222, 0.040689417609,
                                          -0.064538882629};
  filter(low, x, count, coarse);
  filter(high, x + 1, count, detail);
}

/* Doubles hold these integers, and their sixteenths, exactly. */
static double lifted_detail(const double *x) {
  return x[1] - floor((9 * (x[0] + x[2]) - (x[-2] + x[4]) + 8) / 16);
}

static void transform_integers(const double *x, size_t count, band *coarse, band *detail) {
  double before = lifted_detail(x - 2); /* mirrored samples make D[-1] equal D[0] */
  for (size_t j = 0; j < count; j++, x += 2) {
    detail->values[j] = lifted_detail(x);
    coarse->values[j] = x[0] - floor((2 - before - detail->values[j]) / 4);
    coarse->scales[j] = fabs(coarse->values[j]);
    detail->scales[j] = fabs(detail->values[j]);
    before = detail->values[j];
  }
}

static void verify(cls_job *job) {
  uint64_t pairs = job->size[0] / 2;
  double line[2 * (CLS_BLOCK + RADIUS)];
  band coarse, detail;
  for (uint64_t first = 0; first < pairs; first += CLS_BLOCK) {
    size_t count = cls_block_length(first, pairs);
    read_mirrored(job, first, count, line);
    (cls_is_float(job->precision) ? transform_floats : transform_integers)(line + RADIUS, count,
                                                                           &coarse, &detail);
    cls_expect(job, "y", first, count, coarse.values, coarse.scales, SUM_ROUNDINGS);
    cls_expect(job, "y", pairs + first, count, detail.values, detail.scales, SUM_ROUNDINGS);
  }
}

const cls_benchmark wavelet_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "wavelet",
    .summary = "One level of the CCSDS 122.0 9/7 transform",
    .size_kind = CLS_SIZE_COUNT,
    .size_help = "samples: even, and 6 or more",
    .default_size = "16M",
    .precisions = CLS_FLOATS | CLS_BIT(CLS_INT32),
    .knobs = elementwise_knobs,
    .variants = (const cls_variant[]){{"naive", "One pair of outputs for each work-item", naive},
                                      {"tuned", "Vectors of pairs, stored aligned", tuned},
                                      {0}},
    .unit = CLS_UNIT_BYTES,
    .work_help = "2n elements",
    .tolerance_help =
        "16 unit roundoffs of the scale, the sum of the terms' magnitudes; exact in int32",
    .broken_rule = broken_rule,
    .plan = plan,
    .verify = verify,
};
