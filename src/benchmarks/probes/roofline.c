/* roofline: a stream with a chosen amount of arithmetic for each byte. */
#include "benchmarks/probes/probe.h"

#include <math.h>

/* Inputs and their reflections lie between 1 and 2, where this small a drift is still exact. */
static const double drift = 0x1p-22;

/* A step is two operations, and an element is moved twice. */
static double steps_of(const cls_job *job) {
  return cls_param_real(job, "intensity") * (double)cls_type_bytes(job->precision);
}

static const char *broken_rule(const cls_job *job) {
  return steps_of(job) == floor(steps_of(job)) ? NULL
         : job->precision == CLS_FP32          ? "in fp32, the intensity must be a multiple of 0.25"
                                      : "in fp64, the intensity must be a multiple of 0.125";
}

static void count_work(cls_job *job, uint64_t n) {
  cls_count_work(job, .operations = 2 * steps_of(job) * (double)n,
                 .bytes = 2 * (double)(n * cls_type_bytes(job->precision)));
}

/* The length follows the device's speed, so the variant declares the arrays. */
static void plan(cls_job *job) {
  count_work(job, 1);
}

typedef struct {
  uint64_t group, width, chains, tiles;
  uint64_t groups, length;
} layout;

/* The arrays are calibrated to 10 ms, which at memory's speed is far more than any cache holds. */
static layout layout_of(cls_job *job) {
  bool cpu = cls_takes_cpu_path(job);
  uint64_t element = cls_type_bytes(job->precision), floats = cls_max(4, job->device->vector_width);
  uint64_t width = cls_min(16, (cpu ? cls_power_below(floats) : 4) * sizeof(float) / element);
  layout shape = {.group = cls_group_size(job, cpu ? 1 : 256),
                  .width = cls_knob(job, "width", width),
                  .chains = cls_knob(job, "chains", cpu ? usual_chains(job) : 2),
                  .tiles = cpu ? 64 : 1};
  uint64_t each = shape.group * shape.width * shape.chains * shape.tiles;
  shape.groups = cls_divide_up(cls_calibrate(job, "kibibytes", 128, 10e-3) * 1024, each * element);
  shape.length = shape.groups * each;
  return shape;
}

static void record(cls_job *job) {
  layout shape = layout_of(job);
  cls_declare(job, .name = "x", .role = CLS_INPUT, .shape = {shape.length}, .low = 1.25,
              .high = 1.75);
  cls_declare(job, .name = "y", .role = CLS_OUTPUT, .shape = {shape.length});
  count_work(job, shape.length);
  cls_program(job, "probes/roofline.cl");
  cls_define(job, "GROUP", shape.group);
  cls_define(job, "WIDTH", shape.width);
  cls_define(job, "CHAINS", shape.chains);
  cls_define(job, "TILES", shape.tiles);
  cls_define(job, "UNROLL", cls_takes_cpu_path(job) ? 4 : 32);
  define_bypass(job, UINT64_MAX);
  cls_launch(job, "reflect", cls_range_1d(shape.groups * shape.group, shape.group),
             cls_arg_buffer("x"), cls_arg_buffer("y"), cls_arg_scalar(CLS_UINT32, steps_of(job)),
             REFLECTION_ARGUMENTS(job->precision, drift));
}

static void verify(cls_job *job) {
  uint64_t length = layout_of(job).length;
  double moved = floor(steps_of(job) / 2) * drift, values[CLS_BLOCK];
  bool is_odd = fmod(steps_of(job), 2) != 0;
  for (uint64_t first = 0; first < length; first += CLS_BLOCK) {
    size_t count = cls_block_length(first, length);
    cls_read(job, "x", first, count, values);
    for (size_t at = 0; at < count; at++)
      values[at] = is_odd ? MIRROR - (values[at] + moved) : values[at] + moved;
    cls_expect(job, "y", first, count, values);
  }
}

static const cls_key params[] = {
    {"intensity", "Operations for each byte moved: a multiple of 0.25, or in fp64 of 0.125",
     CLS_REAL, "4", 0.125, 4096, CLS_ANY, NULL},
    {0}};

static const cls_key knobs[] = {
    CLS_PATH_KNOB,
    CLS_GROUP_KNOB,
    WIDTH_KNOB,
    {"chains", "Vectors that advance independently", CLS_INTEGER, NULL, 1, 16, CLS_ANY, NULL},
    BYPASS_KNOB,
    {"kibibytes", "The length of each array; calibrated", CLS_INTEGER, NULL, 1, 256 << 10, CLS_ANY,
     NULL},
    {0}};

const cls_benchmark roofline_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "roofline",
    .summary = "Arithmetic on a stream, from bound by memory to bound by compute",
    .family = CLS_PROBE,
    .size_kind = CLS_SIZE_NONE,
    .precisions = CLS_BIT(CLS_FP32) | CLS_BIT(CLS_FP64),
    .params = params,
    .knobs = knobs,
    .variants = (const cls_variant[]){{"tuned", "Load, multiply-add, store", record}, {0}},
    .unit = CLS_UNIT_OPERATIONS,
    .work_help = "`intensity` operations for each byte read or written",
    .tolerance_help = "exact",
    .broken_rule = broken_rule,
    .plan = plan,
    .verify = verify,
};
