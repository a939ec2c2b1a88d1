/* correlation2d: Pearson's coefficient of two images. */
#include "benchmarks/common/stream.h"

#include <math.h>

static uint64_t elements(const cls_job *job) {
  return job->size[0] * job->size[1];
}

static const char *broken_rule(const cls_job *job) {
  return elements(job) < 2 ? "the images must have 2 elements or more" : NULL;
}

/* b fades from a copy of a into noise, so r is far from zero, and no part of the images gives the
   same r as the whole. */
static void blend_with_a(cls_job *job, const void *context, uint64_t first, size_t count,
                         double *values) {
  (void)context;
  double a[CLS_BLOCK], step = 1 / (double)elements(job), start = (double)first * step;
  cls_read(job, "a", first, count, a);
  for (int at = 0; at < (int)count; at++)
    values[at] = a[at] + (start + at * step) * (values[at] - a[at]);
}

/* The means are not zero, so a kernel cannot leave them out. */
static void plan(cls_job *job) {
  uint64_t rows = job->size[0], columns = job->size[1];
  cls_declare(job, .name = "a", .role = CLS_INPUT, .shape = {rows, columns}, .low = -0.5,
              .high = 1.5);
  cls_declare(job, .name = "b", .role = CLS_INPUT, .shape = {rows, columns}, .low = -0.5,
              .high = 1.5, .generate = blend_with_a);
  cls_declare(job, .name = "r", .role = CLS_OUTPUT, .shape = {1});
}

static void launch(cls_job *job, cls_range range, bool may_fuse) {
  uint64_t group = range.group[0], partitions = range.global[0] / group, n = elements(job);
  cls_type real = cls_arithmetic_type(job->precision);
  require_local(job, 5 * group * cls_type_bytes(real));
  cls_declare(job, .name = "partials", .role = CLS_SCRATCH, .type = real, .shape = {5, partitions});
  bool is_finished = define_one_launch(job, range, may_fuse);
  cls_launch(job, "correlate_partitions", range, cls_arg_buffer("a"), cls_arg_buffer("b"),
             cls_arg_buffer("partials"), cls_arg_buffer("r"), cls_arg_index(n),
             cls_arg_buffer("arrivals"));
  if (!is_finished)
    cls_launch(job, "correlate_finish", cls_range_1d(group, group), cls_arg_buffer("partials"),
               cls_arg_buffer("r"), cls_arg_index(partitions), cls_arg_index(n));
}

static void naive(cls_job *job) {
  cls_program(job, "image/correlation2d.cl");
  launch(job, reduction_naive(job, elements(job)), false);
}

static void tuned(cls_job *job) {
  uint64_t n = elements(job);
  cls_program(job, "image/correlation2d.cl");
  define_path(job);
  /* Five sums take more registers than dot's one, so a compute unit holds only 4 groups. */
  cls_range range = reduction_tuned(job, n, 4);
  uint64_t lanes = range.global[0] * cls_knob(job, "width", 1);
  require_short_chain(job, n / lanes + range.global[0] / range.group[0] / range.group[0], n);
  launch(job, range, true);
}

/* Summed about the first value, so that a constant image's mean is exactly that. */
static double mean_of(cls_job *job, const char *image) {
  double values[CLS_BLOCK], origin;
  cls_read(job, image, 0, 1, &origin);
  long double total = 0;
  for (uint64_t first = 0; first < elements(job); first += CLS_BLOCK) {
    size_t count = cls_block_length(first, elements(job));
    cls_read(job, image, first, count, values);
    double sum = 0;
    for (size_t at = 0; at < count; at++)
      sum += values[at] - origin;
    total += sum;
  }
  return origin + (double)(total / (long double)elements(job));
}

static void verify(cls_job *job) {
  double a[CLS_BLOCK], b[CLS_BLOCK], mean_a = mean_of(job, "a"), mean_b = mean_of(job, "b");
  long double total_aa = 0, total_bb = 0, total_ab = 0;
  for (uint64_t first = 0; first < elements(job); first += CLS_BLOCK) {
    size_t count = cls_block_length(first, elements(job));
    cls_read(job, "a", first, count, a);
    cls_read(job, "b", first, count, b);
    double aa = 0, bb = 0, ab = 0;
    for (size_t at = 0; at < count; at++) {
      double u = a[at] - mean_a, v = b[at] - mean_b;
      aa += u * u;
      bb += v * v;
      ab += u * v;
    }
    total_aa += aa;
    total_bb += bb;
    total_ab += ab;
  }
  if (total_aa == 0 || total_bb == 0)
    cls_fail(job, "%s is constant, so it has no correlation", total_aa == 0 ? "a" : "b");
  double r = (double)total_ab / sqrt((double)total_aa) / sqrt((double)total_bb);
  cls_expect(job, "r", 0, 1, &r, .scale = &(double){1},
             .roundings = long_sum_roundings(job, elements(job)));
}

const cls_benchmark correlation2d_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "correlation2d",
    .summary = "Pearson's coefficient of two images",
    .size_kind = CLS_SIZE_IMAGE,
    .size_help = "rows by columns, 2 elements or more",
    .default_size = "4096",
    .precisions = CLS_FLOATS,
    .knobs = (const cls_key[]){REDUCTION_KNOBS, {0}},
    .variants = (const cls_variant[]){{"naive", "One pair of pixels for each work-item", naive},
                                      {"tuned", "Vector sums over a few partitions", tuned},
                                      {0}},
    .unit = CLS_UNIT_BYTES,
    .work_help = "2HW + 1 elements",
    .tolerance_help = "64 + 4 (HW)^0.25 unit roundoffs of the scale, 1",
    .broken_rule = broken_rule,
    .plan = plan,
    .verify = verify,
};
