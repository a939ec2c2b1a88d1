/* dot: the sum of two vectors' products, finished on the device. */
#include "benchmarks/common/reference.h"
#include "benchmarks/common/stream.h"

static void plan(cls_job *job) {
  uint64_t n = job->size[0];
  double bound = cls_is_float(job->precision) ? 1 : 50; /* sums stay far within 31 bits */
  cls_declare(job, .name = "a", .role = CLS_INPUT, .shape = {n}, .low = -bound, .high = bound);
  cls_declare(job, .name = "b", .role = CLS_INPUT, .shape = {n}, .low = -bound, .high = bound);
  cls_declare(job, .name = "result", .role = CLS_OUTPUT, .shape = {1});
  cls_count_work(job, .operations = 2 * (double)n);
  cls_exact_run(job, 0);
}

static void launch(cls_job *job, cls_range range, bool may_fuse) {
  uint64_t group = range.group[0], partitions = range.global[0] / group;
  cls_declare(job, .name = "partials", .role = CLS_SCRATCH, .shape = {partitions},
              .type = cls_arithmetic_type(job->precision));
  bool is_finished = define_one_launch(job, range, may_fuse);
  cls_launch(job, "dot_partitions", range, cls_arg_buffer("a"), cls_arg_buffer("b"),
             cls_arg_buffer("partials"), cls_arg_buffer("result"), cls_arg_index(job->size[0]),
             cls_arg_buffer("arrivals"));
  if (!is_finished)
    cls_launch(job, "dot_finish", cls_range_1d(group, group), cls_arg_buffer("partials"),
               cls_arg_buffer("result"), cls_arg_index(partitions));
}

static void naive(cls_job *job) {
  cls_program(job, "stream/dot.cl");
  launch(job, reduction_naive(job, job->size[0]), false);
}

static void tuned(cls_job *job) {
  cls_program(job, "stream/dot.cl");
  launch(job, reduction_tuned(job, job->size[0], 8), true);
}

static void verify(cls_job *job) {
  double a[CLS_BLOCK], b[CLS_BLOCK], scale = 0;
  long double total = 0;
  for (uint64_t first = 0; first < job->size[0]; first += CLS_BLOCK) {
    size_t count = cls_block_length(first, job->size[0]);
    cls_read(job, "a", first, count, a);
    cls_read(job, "b", first, count, b);
    double sum = 0;
    for (size_t at = 0; at < count; at++) {
      sum += a[at] * b[at];
      scale += fabs(a[at] * b[at]);
    }
    total += sum;
  }
  double result = (double)total;
  cls_expect(job, "result", 0, 1, &result, .scale = &scale,
             .roundings = sum_roundings(job, longest_chain(job->size[0]), &result, &scale, 1));
}

const cls_benchmark dot_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "dot",
    .summary = "The sum of a b, finished on the device",
    .size_kind = CLS_SIZE_COUNT,
    .size_help = "elements",
    .default_size = "16M",
    .precisions = CLS_FLOATS | CLS_BIT(CLS_INT32),
    .knobs = (const cls_key[]){REDUCTION_KNOBS, {0}},
    .variants = (const cls_variant[]){{"naive", "One product for each work-item", naive},
                                      {"tuned", "Vector sums over a few partitions", tuned},
                                      {0}},
    .unit = CLS_UNIT_BYTES,
    .work_help = "2n + 1 elements",
    .tolerance_help = SUM_TOLERANCE_HELP,
    .plan = plan,
    .verify = verify,
};
