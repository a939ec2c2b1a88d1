/* cifar10: GPU4S's small convolutional network, over a batch of images. */
#include "benchmarks/network/cifar10.h"

#include "benchmarks/common/layers.h"
#include "benchmarks/common/stream.h"

/* Images are positive, so relu would zero the output of a filter that sums to much less than zero,
   and every image would get the same answer. Such a filter is negated, whatever the seed. */
static void make_sum_positive(cls_job *job, const void *context, uint64_t first, size_t count,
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
              .high = 0.6, .generate = rows == FILTER ? make_sum_positive : NULL);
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

/* The layers alternate between two buffers. All but the convolutions treat the stack of images as
   one tall image. */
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

/* Reads the `batch` knob. Its default is `wanted`, or fewer if local memory cannot hold `elements`
   for each image. */
static uint64_t choose_batch(cls_job *job, uint64_t wanted, uint64_t elements) {
  uint64_t room = job->device->local_bytes / (elements * real_bytes(job));
  return cls_knob(job, "batch", cls_min(wanted, cls_power_below(room)));
}

static uint64_t images_for_each_unit(const cls_job *job) {
  return cls_divide_up(job->size[0], job->device->compute_units);
}

/* A convolution's tile is `strip` columns by 2 to 8 rows: as many as still give every work-item a
   tile. */
static void define_shape(cls_job *job, uint64_t group, uint64_t batch, uint64_t strip) {
  uint64_t rows = batch * SIDE * SIDE / strip / group;
  cls_define(job, "GROUP", group);
  cls_define(job, "BATCH", batch);
  cls_define(job, "STRIP", strip);
  cls_define(job, "POOLED", strip / 2);
  cls_define(job, "FIRST_BAND", cls_max(2, cls_min(8, rows)));
  cls_define(job, "SECOND_BAND", cls_max(2, cls_min(8, rows / 4)));
}

static cls_range range_of(const cls_job *job, uint64_t group, uint64_t batch) {
  return cls_range_1d(cls_divide_up(job->size[0], batch) * group, group);
}

static cls_range packing_range(const cls_job *job) {
  return cls_range_1d((uint64_t)HIDDEN * FEATURES, usual_group(job));
}

/* A larger batch reads the weights for more images at once, but shares them out less evenly. */
static void tuned_for_cpu(cls_job *job) {
  uint64_t width = register_width(job), share = images_for_each_unit(job);
  uint64_t group = cls_group_size(job, 1);
  uint64_t batch = choose_batch(job, share > 256 ? 16 : share > 32 ? 8 : 4, HIDDEN + FEATURES);
  require_local(job, batch * (HIDDEN + FEATURES) * real_bytes(job));
  cls_define(job, "WIDTH", width);
  define_shape(job, group, batch, cls_min(16, 2 * width));
  cls_declare(job, .name = "packed", .role = CLS_PACKED, .shape = {FEATURES + CLASSES, HIDDEN},
              .type = cls_arithmetic_type(job->precision));
  cls_launch_packing(job, "cifar10_pack", packing_range(job), cls_arg_buffer("w1"),
                     cls_arg_buffer("w2"), cls_arg_buffer("packed"));
  cls_launch(job, "cifar10", range_of(job, group, batch), cls_arg_buffer("x"), cls_arg_buffer("h1"),
             cls_arg_buffer("h2"), cls_arg_buffer("packed"), cls_arg_buffer("y"),
             cls_arg_index(job->size[0]));
}

enum { FEWEST_SLICES = 8 };

/* Defines how the dense layers are split among a GPU's work-items, within the limit of local
   memory. kernels/network/cifar10_gpu.cl explains the names. */
static void define_dense_split(cls_job *job, uint64_t group, uint64_t batch) {
  uint64_t neurons = cls_knob(job, "neurons", 3);
  if (neurons != 3 * cls_power_below(neurons / 3))
    cls_skip(job, "`neurons` must be 3, 6 or 12");
  uint64_t team = cls_min(group, HIDDEN / neurons);
  uint64_t room = job->device->local_bytes / real_bytes(job) / batch;
  uint64_t slices = cls_max(FEWEST_SLICES, cls_min(32, group / batch));
  while (slices > FEWEST_SLICES && HIDDEN + CLASSES * slices >= room)
    slices /= 2;
  require_local(job, batch * (HIDDEN + CLASSES * slices) * real_bytes(job));
  cls_define(job, "NEURONS", neurons);
  cls_define(job, "TEAM", team);
  cls_define(job, "IMAGES", cls_max(1, batch * team / group));
  /* A lone image has too little arithmetic to hide loads behind, and has registers to spare. */
  uint64_t ahead = !job->device->has_dedicated_local ? 1 : batch == 1 ? 16 : 4;
  cls_define(job, "AHEAD", cls_knob(job, "depth", ahead));
  cls_define(job, "SLICES", slices);
}

/* A large batch reads the weights once for many images. But it takes many registers, and with few
   images it leaves too few groups to fill the compute units. */
static void tuned_for_gpu(cls_job *job) {
  uint64_t width = 16 / real_bytes(job), share = images_for_each_unit(job);
  bool is_large = share > 16 && job->device->has_dedicated_local;
  uint64_t group = cls_group_size(job, 128);
  uint64_t batch = choose_batch(job, is_large ? 8 : cls_min(4, power_above(share)), 2 * HIDDEN);
  cls_define(job, "WIDTH", width);
  define_dense_split(job, group, batch);
  define_shape(job, group, batch, width);
  cls_declare(job, .name = "packed", .role = CLS_PACKED, .shape = {FEATURES, HIDDEN});
  cls_launch_packing(job, "cifar10_pack", packing_range(job), cls_arg_buffer("w1"),
                     cls_arg_buffer("packed"));
  cls_launch(job, "cifar10", range_of(job, group, batch), cls_arg_buffer("x"), cls_arg_buffer("h1"),
             cls_arg_buffer("h2"), cls_arg_buffer("packed"), cls_arg_buffer("w2"),
             cls_arg_buffer("y"), cls_arg_index(job->size[0]));
}

static void tuned(cls_job *job) {
  cls_program(job, cls_takes_cpu_path(job) ? "network/cifar10_cpu.cl" : "network/cifar10_gpu.cl");
  (define_path(job) ? tuned_for_cpu : tuned_for_gpu)(job);
}

const cls_benchmark cifar10_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "cifar10",
    .summary = "A small convolutional network over 32x32 images",
    .size_kind = CLS_SIZE_COUNT,
    .size_help = "images",
    .default_size = "1024",
    .precisions = CLS_FLOATS,
    .knobs =
        (const cls_key[]){
            CLS_PATH_KNOB,
            CLS_GROUP_KNOB,
            {"batch", "Images for each group", CLS_INTEGER, NULL, 1, 16, CLS_POWER_OF_TWO, NULL},
            {"neurons", "Hidden neurons for each of a GPU's work-items: 3, 6 or 12", CLS_INTEGER,
             NULL, 3, 12, CLS_ANY, NULL},
            {"depth", "Vectors of weights that a GPU loads ahead", CLS_INTEGER, NULL, 1, 16,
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
