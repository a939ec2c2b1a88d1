/* image-bandwidth: reads every pixel of an RGBA float image once, through a sampler. */
#include "benchmarks/probes/probe.h"

enum { CHANNELS = 4 };

static void plan(cls_job *job) {
  uint64_t rows = job->size[0], columns = job->size[1];
  cls_declare(job, .name = "x", .role = CLS_CONSTANT, .shape = {rows, columns, CHANNELS},
              .is_image = true);
  cls_count_work(job, .bytes = (double)rows * (double)columns * CHANNELS * sizeof(float));
}

typedef struct {
  size_t across, down, run;
  size_t items; /* in a row */
} layout;

static layout layout_of(cls_job *job) {
  bool cpu = cls_takes_cpu_path(job);
  uint64_t group = cls_group_size(job, cpu ? 1 : 256);
  uint64_t across = cls_min(group, cls_knob(job, "across", group_columns(job, group, cpu ? 1 : 8)));
  uint64_t run = cls_knob(job, "run", cpu ? 1024 : 32);
  return (layout){(size_t)across, (size_t)(group / across), (size_t)run,
                  (size_t)(cls_divide_up(job->size[1], across * run) * across)};
}

static void record(cls_job *job) {
  layout shape = layout_of(job);
  uint64_t rows = job->size[0];
  cls_declare(job, .name = "sums", .role = CLS_OUTPUT, .type = CLS_UINT32,
              .shape = {rows, shape.items});
  cls_program(job, "probes/image_bandwidth.cl");
  cls_define(job, "ACROSS", shape.across);
  cls_define(job, "RUN", shape.run);
  cls_launch(job, "read_pixels", cls_range_2d(shape.items, rows, shape.across, shape.down),
             cls_arg_buffer("x"), cls_arg_buffer("sums"), cls_arg_scalar(CLS_INT32, (double)rows),
             cls_arg_scalar(CLS_INT32, (double)job->size[1]));
}

static uint32_t item_sum(const float *row, size_t columns, layout shape, size_t item) {
  size_t column = item / shape.across * shape.across * shape.run + item % shape.across;
  uint32_t sum = 0, bits[CHANNELS];
  for (size_t at = 0; at < shape.run && column < columns; at++, column += shape.across) {
    memcpy(bits, row + column * CHANNELS, sizeof bits);
    sum += bits[0] + bits[1] + bits[2] + bits[3];
  }
  return sum;
}

static void verify(cls_job *job) {
  layout shape = layout_of(job);
  size_t columns = (size_t)job->size[1];
  const float *x = cls_data(job, "x");
  double *sums = cls_allocate(job, shape.items, sizeof *sums);
  for (size_t row = 0; row < job->size[0]; row++) {
    for (size_t item = 0; item < shape.items; item++)
      sums[item] = item_sum(x + row * columns * CHANNELS, columns, shape, item);
    cls_expect(job, "sums", row * shape.items, shape.items, sums);
  }
}

static const cls_key knobs[] = {
    CLS_PATH_KNOB,
    CLS_GROUP_KNOB,
    {"across", "A group's work-items along a row", CLS_INTEGER, NULL, 1, 256, CLS_POWER_OF_TWO,
     NULL},
    {"run", "Pixels for each work-item", CLS_INTEGER, NULL, 1, 4096, CLS_POWER_OF_TWO, NULL},
    {0}};

const cls_benchmark image_bandwidth_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "image-bandwidth",
    .summary = "Reads of an RGBA float image",
    .family = CLS_PROBE,
    .size_kind = CLS_SIZE_IMAGE,
    .size_help = "pixels of 16 bytes",
    .default_size = "4096",
    .precisions = CLS_BIT(CLS_FP32),
    .knobs = knobs,
    .variants = (const cls_variant[]){{"tuned", "Each pixel once, summed", record}, {0}},
    .unit = CLS_UNIT_BYTES,
    .work_help = "16HW bytes",
    .tolerance_help = "exact",
    .plan = plan,
    .verify = verify,
};
