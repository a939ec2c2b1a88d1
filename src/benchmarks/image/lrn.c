/* lrn: local response normalisation down the columns of an image. */
#include "benchmarks/common/layers.h"
#include "benchmarks/common/reference.h"
#include "benchmarks/image/stencil.h"

static void plan(cls_job *job) {
  uint64_t rows = job->size[0], columns = job->size[1];
  /* The range makes s matter: at x = 100, 0.001 s is five times the constant 2. */
  cls_declare(job, .name = "x", .role = CLS_INPUT, .shape = {rows, columns}, .low = -100,
              .high = 100);
  cls_declare(job, .name = "y", .role = CLS_OUTPUT, .shape = {rows, columns});
}

void lrn_layer(cls_job *job, layer shape, uint64_t span) {
  cls_program(job, "image/lrn_naive.cl");
  cls_launch(job, "lrn_naive", image_range_naive(job, shape.rows, shape.columns),
             cls_arg_buffer(shape.input), cls_arg_buffer(shape.output), cls_arg_index(shape.rows),
             cls_arg_index(shape.columns), cls_arg_index(span));
}

static void naive(cls_job *job) {
  lrn_layer(job, whole_image(job), cls_param(job, "span"));
}

static void tuned(cls_job *job) {
  uint64_t span = cls_param(job, "span"), count = job->size[0] * job->size[1];
  cls_program(job, "image/lrn.cl");
  if (span > 1) {
    launch_stencil(job, "x", span, 1, (gpu_shape){0}); /* x stands in for the unused weights */
    return;
  }
  define_path(job);
  cls_range range = stream_tuned(job, count, 2);
  cls_launch(job, "lrn", range, cls_arg_buffer("x"), cls_arg_buffer("y"), cls_arg_index(count));
}

/* Treats the image as one array, where an element's neighbours are multiples of `columns` away. */
static void verify(cls_job *job) {
  uint64_t total = job->size[0] * job->size[1];
  int64_t span = (int64_t)cls_param(job, "span"), columns = (int64_t)job->size[1];
  double x[CLS_BLOCK], squares[CLS_BLOCK];
  for (uint64_t first = 0; first < total; first += CLS_BLOCK) {
    size_t count = cls_block_length(first, total);
    memset(squares, 0, sizeof squares);
    for (int64_t away = -span / 2; away <= span / 2; away++) {
      read_padded(job, "x", 0, total, (int64_t)first + away * columns, count, x);
      for (size_t at = 0; at < count; at++)
        squares[at] += x[at] * x[at];
    }
    cls_read(job, "x", first, count, x);
    for (size_t at = 0; at < count; at++)
      x[at] = lrn_response(x[at], squares[at]);
    cls_expect(job, "y", first, count, x, .roundings = 64 + 4 * sqrt((double)span));
  }
}

const cls_benchmark lrn_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "lrn",
    .summary = "y = x (2 + 0.001 s)^-0.75, s the sum of squares over a span of rows",
    .size_kind = CLS_SIZE_IMAGE,
    .size_help = "rows by columns",
    .default_size = "4096",
    .precisions = CLS_FLOATS,
    .params = (const cls_key[]){{"span", "Rows in the sum, centred on the element", CLS_INTEGER,
                                 "1", 1, 255, CLS_ODD, NULL},
                                {0}},
    .knobs = (const cls_key[]){STENCIL_KNOBS, {0}},
    .variants = (const cls_variant[]){{"naive", "One element for each work-item, with pow", naive},
                                      {"tuned", "Wide vectors, and roots in place of pow", tuned},
                                      {0}},
    .unit = CLS_UNIT_BYTES,
    .work_help = "2HW elements",
    .tolerance_help = "64 + 4 sqrt(span) unit roundoffs of the scale, |y|",
    .plan = plan,
    .verify = verify,
};
