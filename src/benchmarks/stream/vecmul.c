/* vecmul: the product of two vectors, element by element. */
#include "benchmarks/common/stream.h"

static void plan(cls_job *job) {
  uint64_t n = job->size[0];
  double bound = cls_is_float(job->precision) ? 1 : 46340; /* products stay within 31 bits */
  cls_declare(job, .name = "a", .role = CLS_INPUT, .shape = {n}, .low = -bound, .high = bound);
  cls_declare(job, .name = "b", .role = CLS_INPUT, .shape = {n}, .low = -bound, .high = bound);
  cls_declare(job, .name = "c", .role = CLS_OUTPUT, .shape = {n});
  cls_count_work(job, .operations = (double)n);
}

static void launch(cls_job *job, cls_range range) {
  cls_launch(job, "vecmul", range, cls_arg_buffer("a"), cls_arg_buffer("b"), cls_arg_buffer("c"),
             cls_arg_index(job->size[0]));
}

static void naive(cls_job *job) {
  cls_program(job, "stream/vecmul.cl");
  launch(job, stream_naive(job, job->size[0]));
}

static void tuned(cls_job *job) {
  cls_program(job, "stream/vecmul.cl");
  launch(job, stream_tuned(job, job->size[0], 3));
}

static void verify(cls_job *job) {
  double a[CLS_BLOCK], b[CLS_BLOCK];
  for (uint64_t first = 0; first < job->size[0]; first += CLS_BLOCK) {
    size_t count = cls_block_length(first, job->size[0]);
    cls_read(job, "a", first, count, a);
    cls_read(job, "b", first, count, b);
    for (size_t at = 0; at < count; at++)
      a[at] *= b[at];
    cls_expect(job, "c", first, count, a, .roundings = 4);
  }
}

const cls_benchmark vecmul_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "vecmul",
    .summary = "c = a b, element by element",
    .size_kind = CLS_SIZE_COUNT,
    .size_help = "elements",
    .default_size = "16M",
    .precisions = CLS_FLOATS | CLS_BIT(CLS_INT32),
    .knobs = elementwise_knobs,
    .variants = (const cls_variant[]){{"naive", "One element for each work-item", naive},
                                      {"tuned", "Wide, aligned vectors", tuned},
                                      {0}},
    .unit = CLS_UNIT_BYTES,
    .work_help = "3n elements",
    .tolerance_help = "4 unit roundoffs of the scale, |a b|",
    .plan = plan,
    .verify = verify,
};
