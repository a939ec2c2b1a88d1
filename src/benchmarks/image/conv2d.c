/* conv2d: a square filter over an image, with zeros outside it. */
#include "benchmarks/common/layers.h"
#include "benchmarks/common/reference.h"
#include "benchmarks/image/stencil.h"

enum { LARGEST_FILTER = 255 };

static void plan(cls_job *job) {
  uint64_t rows = job->size[0], columns = job->size[1], k = cls_param(job, "k");
  cls_declare(job, .name = "x", .role = CLS_INPUT, .shape = {rows, columns});
  cls_declare(job, .name = "h", .role = CLS_CONSTANT, .shape = {k, k});
  cls_declare(job, .name = "y", .role = CLS_OUTPUT, .shape = {rows, columns});
  cls_count_work(job, .operations = 2 * (double)(k * k) * (double)(rows * columns));
  cls_exact_run(job, k * k);
}

void conv2d_layer(cls_job *job, layer shape, const char *filter, uint64_t k, uint64_t images) {
  cls_range range = image_range_naive(job, shape.rows, shape.columns);
  range.global[2] = images;
  cls_program(job, "image/conv2d_naive.cl");
  cls_launch(job, "conv2d_naive", range, cls_arg_buffer(shape.input), cls_arg_buffer(filter),
             cls_arg_buffer(shape.output), cls_arg_index(shape.rows), cls_arg_index(shape.columns),
             cls_arg_index(k));
}

static void naive(cls_job *job) {
  conv2d_layer(job, whole_image(job), "h", cls_param(job, "k"), 1);
}

static void tuned(cls_job *job) {
  uint64_t k = cls_param(job, "k");
  gpu_shape shape = {0};
  if (!cls_takes_cpu_path(job))
    shape = choose_shape(job, "filter",
                         CLS_WORDS("usual", "small", "large", "small-image", "sub-groups"));
  const char *filter =
      shape.reads_image ? record_image_of(job, (image_source){"h", k, k, false, false}) : "h";
  cls_program(job, "image/conv2d.cl");
  launch_stencil(job, filter, k, k, shape);
}

static void verify_block(cls_job *job, const double *filter, uint64_t row, uint64_t first) {
  uint64_t rows = job->size[0], columns = job->size[1];
  size_t k = (size_t)cls_param(job, "k"), count = cls_block_length(first, columns);
  double line[CLS_BLOCK + LARGEST_FILTER], sums[CLS_BLOCK], scales[CLS_BLOCK];
  memset(sums, 0, count * sizeof *sums);
  memset(scales, 0, count * sizeof *scales);
  for (size_t p = 0; p < k; p++) {
    uint64_t source = row + p - k / 2; /* wraps above the first row */
    if (source >= rows)
      continue;
    read_padded(job, "x", source * columns, columns, (int64_t)first - (int64_t)(k / 2),
                count + k - 1, line);
    add_filtered(job, sums, scales, line, filter + p * k, k, count);
  }
  cls_expect(job, "y", row * columns + first, count, sums, .scale = scales,
             .roundings = sum_roundings(job, (double)(k * k), sums, scales, count));
}

static void verify(cls_job *job) {
  size_t taps = (size_t)(cls_param(job, "k") * cls_param(job, "k"));
  double *filter = cls_allocate(job, taps, sizeof *filter);
  cls_read(job, "h", 0, taps, filter);
  for (uint64_t row = 0; row < job->size[0]; row++)
    for (uint64_t first = 0; first < job->size[1]; first += CLS_BLOCK)
      verify_block(job, filter, row, first);
}

const cls_benchmark conv2d_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "conv2d",
    .summary = "A k x k filter over an image, not flipped, with zeros outside",
    .size_kind = CLS_SIZE_IMAGE,
    .size_help = "rows by columns",
    .default_size = "2048",
    .precisions = CLS_FLOATS,
    .params =
        (const cls_key[]){
            {"k", "The filter's side", CLS_INTEGER, "3", 1, LARGEST_FILTER, CLS_ODD, NULL}, {0}},
    .knobs = (const cls_key[]){STENCIL_KNOBS, SHAPE_KNOBS, {0}},
    .variants = (const cls_variant[]){{"naive", "One pixel for each work-item", naive},
                                      {"tuned", "Blocks of pixels in registers", tuned},
                                      {0}},
    .unit = CLS_UNIT_OPERATIONS,
    .work_help = "2 k^2 HW operations",
    .tolerance_help = SUM_TOLERANCE_HELP,
    .plan = plan,
    .verify = verify,
};
