/* cifar10: GPU4S's small convolutional network, over a batch of images. */
#include "benchmarks/network/cifar10.h"

#include "benchmarks/common/layers.h"
#include "benchmarks/common/stream.h"

/* Images are positive, so relu would silence a filter that sums to much less than zero, and every
   image would get the same answer. Such a filter is negated, whatever the seed. */
static void keep_alive(cls_job *job, const void *context, uint64_t first, size_t count,
                       double *values) {
  (void)job, (void)context, (void)first;
  double sum = 0;
  for (size_t at = 0; at < count; at++)
    sum += values[at];
  for (size_t at = 0; sum < 0 && at < count; at++)
    values[at] = -values[at];
}

static void declare_weights(cls_job *job, const char *name, uint64_t rows, uint64_t columns) {
  cls_declare(job, .name = name, .role = CLS_CONSTANT, .shape = {rows, columns}, .low = -0.6,
              .high = 0.6, .generate = rows == FILTER ? keep_alive : NULL);
}

static void plan(cls_job *job) {
  uint64_t images = job->size[0];
  cls_declare(job, .name = "x", .role = CLS_INPUT, .shape = {images, SIDE, SIDE}, .high = 1);
  declare_weights(job, "h1", FILTER, FILTER);
  declare_weights(job, "h2", FILTER, FILTER);
  declare_weights(job, "w1", HIDDEN, FEATURES);
  declare_weights(job, "w2", CLASSES, HIDDEN);
  cls_declare(job, .name = "y", .role = CLS_OUTPUT, .shape = {images, CLASSES},
              .type = cls_arithmetic_type(job->precision));
  cls_count_work(job, .operations = (double)images);
}

/* The output is input x weights transposed, a row for each image. */
static void dense_layer(cls_job *job, layer shape, const char *weights, uint64_t neurons) {
  cls_program(job, "algebra/gemm_naive.cl");
  cls_options(job, "-DTRANS_A=0 -DTRANS_B=1 -DHAS_C0=0");
  cls_launch(job, "gemm_naive", image_range_naive(job, shape.rows, neurons),
             cls_arg_buffer(shape.input), cls_arg_buffer(weights), cls_arg_buffer(shape.input),
             cls_arg_buffer(shape.output), cls_arg_index(shape.rows), cls_arg_index(neurons),
             cls_arg_index(shape.columns), cls_arg_coefficient(1), cls_arg_coefficient(0));
}

/* Layers take turns with two buffers. Only convolutions tell a stack of images from a tall one. */
static void naive(cls_job *job) {
  uint64_t images = job->size[0], half = SIDE / 2;
  cls_declare(job, .name = "even", .role = CLS_SCRATCH, .shape = {images, SIDE, SIDE});
  cls_declare(job, .name = "odd", .role = CLS_SCRATCH, .shape = {images, SIDE, SIDE});
  conv2d_layer(job, (layer){"x", "odd", SIDE, SIDE}, "h1", FILTER, images);
  relu_layer(job, (layer){"odd", "even", images * SIDE, SIDE});
  maxpool_layer(job, (layer){"even", "odd", images * SIDE, SIDE}, 2);
  lrn_layer(job, (layer){"odd", "even", images * half, half}, 1);
  conv2d_layer(job, (layer){"even", "odd", half, half}, "h2", FILTER, images);
  relu_layer(job, (layer){"odd", "even", images * half, half});
  lrn_layer(job, (layer){"even", "odd", images * half, half}, 1);
  maxpool_layer(job, (layer){"odd", "even", images * half, half}, 2);
  dense_layer(job, (layer){"even", "odd", images, FEATURES}, "w1", HIDDEN);
  relu_layer(job, (layer){"odd", "even", images, HIDDEN});
  dense_layer(job, (layer){"even", "odd", images, HIDDEN}, "w2", CLASSES);
  relu_layer(job, (layer){"odd", "even", images, CLASSES});
  softmax_layer(job, (layer){"even", "y", images, CLASSES});
}

static void tuned(cls_job *job) {
  enum { LOCAL_ELEMENTS = HIDDEN + 12 * CLASSES }; /* for each image */
  cls_program(job, "network/cifar10.cl");
  bool cpu = define_path(job);
  uint64_t images = job->size[0], group = cls_group_size(job, cpu ? 1 : 128);
  uint64_t image_bytes = LOCAL_ELEMENTS * cls_type_bytes(cls_arithmetic_type(job->precision));
  /* Batches share the reading of the weights, once every compute unit has work. */
  uint64_t wanted = cpu ? cls_min(16, 2 * register_width(job)) : 4;
  wanted = cls_min(wanted, power_above(cls_divide_up(images, job->device->compute_units)));
  wanted = cls_min(wanted, cls_power_below(job->device->local_bytes / image_bytes));
  uint64_t batch = cls_knob(job, "batch", wanted);
  require_local(job, batch * image_bytes);
  cls_define(job, "GROUP", group);
  cls_define(job, "BATCH", batch);
  cls_launch(job, "cifar10", cls_range_1d(cls_divide_up(images, batch) * group, group),
             cls_arg_buffer("x"), cls_arg_buffer("h1"), cls_arg_buffer("h2"), cls_arg_buffer("w1"),
             cls_arg_buffer("w2"), cls_arg_buffer("y"), cls_arg_index(images));
}

const cls_benchmark cifar10_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "cifar10",
    .summary = "A small convolutional network over 32x32 images",
    .size_kind = CLS_SIZE_COUNT,
    .size_help = "images",
    .default_size = "1024",
    .precisions = CLS_FLOATS,
    .knobs = (const cls_key[]){CLS_PATH_KNOB,
                               CLS_GROUP_KNOB,
                               {"batch", "Images for each group", CLS_INTEGER, NULL, 1, 16,
                                CLS_POWER_OF_TWO, NULL},
                               {0}},
    .variants = (const cls_variant[]){{"naive", "A launch for each layer", naive},
                                      {"tuned", "All layers fused into one launch", tuned},
                                      {0}},
    .unit = CLS_UNIT_IMAGES,
    .work_help = "n images",
    .tolerance_help = "64 unit roundoffs, or in fp16 8 of a half's, of the scale: y times one "
                      "more than the usual size of the image's scores",
    .plan = plan,
    .verify = cifar10_verify,
};
