/* relu: the larger of each element and zero. */
#include "benchmarks/common/layers.h"
#include "benchmarks/common/stream.h"

static uint64_t elements(const cls_job *job) {
  return job->size[0] * job->size[1];
}

static void plan(cls_job *job) {
  cls_declare(job, .name = "x", .role = CLS_INPUT, .shape = {job->size[0], job->size[1]});
  cls_declare(job, .name = "y", .role = CLS_OUTPUT, .shape = {job->size[0], job->size[1]});
  cls_count_work(job, .operations = (double)elements(job));
}

static void launch(cls_job *job, layer shape, cls_range range) {
  cls_launch(job, "relu", range, cls_arg_buffer(shape.input), cls_arg_buffer(shape.output),
             cls_arg_index(shape.rows * shape.columns));
}

void relu_layer(cls_job *job, layer shape) {
  cls_program(job, "stream/relu.cl");
  launch(job, shape, stream_naive(job, shape.rows * shape.columns));
}

static void naive(cls_job *job) {
  relu_layer(job, whole_image(job));
}

static void tuned(cls_job *job) {
  cls_program(job, "stream/relu.cl");
  launch(job, whole_image(job), stream_tuned(job, elements(job), 2));
}

static void verify(cls_job *job) {
  double x[CLS_BLOCK];
  for (uint64_t first = 0; first < elements(job); first += CLS_BLOCK) {
    size_t count = cls_block_length(first, elements(job));
    cls_read(job, "x", first, count, x);
    for (size_t at = 0; at < count; at++)
      x[at] = x[at] > 0 ? x[at] : 0;
    cls_expect(job, "y", first, count, x);
  }
}

const cls_benchmark relu_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "relu",
    .summary = "y = max(x, 0)",
    .size_kind = CLS_SIZE_IMAGE,
    .size_help = "rows by columns",
    .default_size = "4096",
    .precisions = CLS_FLOATS | CLS_BIT(CLS_INT32),
    .knobs = elementwise_knobs,
    .variants = (const cls_variant[]){{"naive", "One element for each work-item", naive},
                                      {"tuned", "Wide, aligned vectors", tuned},
                                      {0}},
    .unit = CLS_UNIT_BYTES,
    .work_help = "2HW elements",
    .tolerance_help = "exact; the scale is |y|",
    .plan = plan,
    .verify = verify,
};
