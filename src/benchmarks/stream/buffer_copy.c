/* buffer-copy: bytes from one of the device's buffers to another. */
#include "benchmarks/common/stream.h"

static void plan(cls_job *job) {
  cls_declare(job, .name = "x", .role = CLS_INPUT, .type = CLS_UINT8, .shape = {job->size[0]});
  cls_declare(job, .name = "y", .role = CLS_OUTPUT, .type = CLS_UINT8, .shape = {job->size[0]});
}

static void naive(cls_job *job) {
  cls_copy(job, "x", "y");
}

static void tuned(cls_job *job) {
  cls_program(job, "stream/buffer_copy.cl");
  cls_range range =
      stream_tuned(job, cls_divide_up(job->size[0], cls_type_bytes(job->precision)), 2);
  cls_launch(job, "buffer_copy", range, cls_arg_buffer("x"), cls_arg_buffer("y"),
             cls_arg_index(job->size[0]));
}

static void verify(cls_job *job) {
  cls_expect_bytes(job, "y", cls_data(job, "x"));
}

const cls_benchmark buffer_copy_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "buffer-copy",
    .summary = "y = x, from buffer to buffer on the device",
    .size_kind = CLS_SIZE_BYTES,
    .size_help = "bytes",
    .default_size = "64MiB",
    .precisions = CLS_FLOATS,
    .knobs = elementwise_knobs,
    .variants = (const cls_variant[]){{"naive", "The driver's copy command", naive},
                                      {"tuned", "A kernel with wide, aligned vectors", tuned},
                                      {0}},
    .unit = CLS_UNIT_BYTES,
    .work_help = "2n bytes",
    .tolerance_help = "exact",
    .plan = plan,
    .verify = verify,
};
