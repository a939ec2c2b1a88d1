/* global-bandwidth: kernels that do nothing but move random words through the device's memory. */
#include "benchmarks/common/shapes.h"
#include "benchmarks/probes/probe.h"

/* In words. The kernel's TILE is an int, and must not overflow. */
enum { LONGEST_RUN = 512 << 10, LARGEST_TILE = 16 << 20 };

/* Odd, so that no bit of the other factor is lost. */
static const uint32_t factor = 0x9e3779b1;

static uint64_t words_of(const cls_job *job) {
  return cls_divide_up(job->size[0], sizeof(uint32_t));
}

static bool is(const cls_job *job, const char *op) {
  return cls_param_is(job, "op", op);
}

static unsigned arrays_of(const cls_job *job) {
  return is(job, "triad") ? 3 : is(job, "copy") ? 2 : 1;
}

static double bytes_of_pass(const cls_job *job) {
  return (double)words_of(job) * sizeof(uint32_t) * arrays_of(job);
}

static void plan(cls_job *job) {
  uint64_t n = words_of(job);
  if (!is(job, "write"))
    cls_declare(job, .name = "x", .role = CLS_INPUT, .type = CLS_UINT32, .shape = {n});
  if (is(job, "triad"))
    cls_declare(job, .name = "z", .role = CLS_INPUT, .type = CLS_UINT32, .shape = {n});
  if (!is(job, "read"))
    cls_declare(job, .name = "y", .role = CLS_OUTPUT, .type = CLS_UINT32, .shape = {n});
  cls_count_work(job, .bytes = bytes_of_pass(job));
}

typedef struct {
  uint64_t group, width, unroll;
  uint64_t tile, tiles; /* a group's words, and the groups of one pass */
} layout;

/* A CPU's prefetcher likes long runs, as long as each core gets many. */
static uint64_t cpu_run(const cls_job *job) {
  uint64_t share = cls_power_below(words_of(job) / 32 / job->device->compute_units);
  return cls_min(cls_max(share, 8192), LONGEST_RUN);
}

/* A GPU's work-item moves 16 bytes. For `read` it takes 64, to amortise the group's reduction. */
static layout layout_of(cls_job *job) {
  bool cpu = cls_takes_cpu_path(job);
  /* No CPU's vectors are narrower than these, and each width costs a compile. */
  layout shape = {.group = cls_group_size(job, cpu ? 1 : 256),
                  .width = probe_width_among(job, CLS_WORDS("16", "8", "4"))};
  uint64_t words = cpu ? cpu_run(job) : is(job, "read") ? 16 : 4;
  shape.unroll = cls_knob(job, "unroll", cls_max(1, words / shape.width));
  shape.tile = shape.group * shape.width * shape.unroll;
  shape.tiles = cls_divide_up(words_of(job), shape.tile);
  return shape;
}

/* A short array is read several times in a launch, or the launch's own cost would be measured. */
static uint64_t passes_of(cls_job *job) {
  return cls_calibrate(job, "passes", 1, 1e-3);
}

static void define_sub_groups(cls_job *job) {
  if (has_sub_groups(job) && cls_knob(job, "sub_groups", 1))
    cls_options(job, "-DHAS_SUB_GROUPS %s", newest_language(job));
}

static void record_read(cls_job *job, layout shape) {
  uint64_t passes = passes_of(job);
  if (shape.group > 1)
    define_sub_groups(job);
  if (job->device->is_cpu) /* no effect on reads, but all ops then share one program */
    cls_define(job, "BYPASS_CACHE", 1);
  cls_declare(job, .name = "sums", .role = CLS_OUTPUT, .type = CLS_UINT32,
              .shape = {passes, shape.tiles});
  cls_count_work(job, .bytes = bytes_of_pass(job) * (double)passes);
  cls_launch(job, "read_words", cls_range_2d(shape.tiles * shape.group, passes, shape.group, 1),
             cls_arg_buffer("x"), cls_arg_buffer("sums"), cls_arg_index(words_of(job)));
}

static void record(cls_job *job) {
  layout shape = layout_of(job);
  if (shape.tile > LARGEST_TILE)
    cls_skip(job, "group x width x unroll must be at most %d", LARGEST_TILE);
  cls_program(job, "probes/global_bandwidth.cl");
  cls_define(job, "GROUP", shape.group);
  cls_define(job, "WIDTH", shape.width);
  cls_define(job, "UNROLL", shape.unroll);
  if (is(job, "read")) {
    record_read(job, shape);
    return;
  }
  define_bypass(job, (uint64_t)bytes_of_pass(job));
  cls_range range = cls_range_1d(shape.tiles * shape.group, shape.group);
  cls_argument y = cls_arg_buffer("y"), n = cls_arg_index(words_of(job));
  cls_argument scale = cls_arg_scalar(CLS_UINT32, factor);
  if (is(job, "write"))
    cls_launch(job, "write_words", range, y, scale, n);
  else if (is(job, "copy"))
    cls_launch(job, "copy_words", range, cls_arg_buffer("x"), y, n);
  else
    cls_launch(job, "triad", range, cls_arg_buffer("x"), cls_arg_buffer("z"), y, scale, n);
}

static void verify_read(cls_job *job) {
  layout shape = layout_of(job);
  const uint32_t *x = cls_data(job, "x");
  double *sums = cls_allocate(job, shape.tiles, sizeof *sums);
  for (uint64_t tile = 0; tile < shape.tiles; tile++) {
    uint32_t sum = 0;
    size_t end = (size_t)cls_min((tile + 1) * shape.tile, words_of(job));
    for (size_t at = (size_t)(tile * shape.tile); at < end; at++)
      sum += x[at];
    sums[tile] = sum;
  }
  expect_periodic(job, "sums", passes_of(job) * shape.tiles, sums, (size_t)shape.tiles);
}

static void verify_computed(cls_job *job) {
  const uint32_t *x = is(job, "triad") ? cls_data(job, "x") : NULL;
  const uint32_t *z = x ? cls_data(job, "z") : NULL;
  uint32_t y[CLS_BLOCK];
  for (size_t first = 0; first < words_of(job); first += CLS_BLOCK) {
    size_t count = cls_block_length(first, words_of(job));
    for (size_t at = 0; x && at < count; at++)
      y[at] = x[first + at] + factor * z[first + at];
    for (size_t at = 0; !x && at < count; at++) {
      uint32_t product = factor * (uint32_t)(first + at);
      y[at] = product ^ product >> 15;
    }
    expect_words(job, "y", first, count, y);
  }
}

static void verify(cls_job *job) {
  if (is(job, "read"))
    verify_read(job);
  else if (is(job, "copy"))
    cls_expect_bytes(job, "y", cls_data(job, "x"));
  else
    verify_computed(job);
}

static const cls_key params[] = {
    {.name = "op",
     .help = "read sums x; write fills y; copy is y = x; triad is y = x + s z",
     .fallback = "read",
     .words = CLS_WORDS("read", "write", "copy", "triad")},
    WIDTH_PARAM,
    {0}};

static const cls_key knobs[] = {CLS_PATH_KNOB,
                                CLS_GROUP_KNOB,
                                WIDTH_KNOB,
                                {"unroll", "Vectors for each work-item", CLS_INTEGER, NULL, 1,
                                 LONGEST_RUN, CLS_POWER_OF_TWO, NULL},
                                BYPASS_KNOB,
                                {"passes", "Times that a launch reads x; calibrated", CLS_INTEGER,
                                 NULL, 1, 32768, CLS_ANY, NULL},
                                {"sub_groups",
                                 "1 sums through sub-groups, where the device has them",
                                 CLS_INTEGER, NULL, 0, 1, CLS_ANY, NULL},
                                {0}};

const cls_benchmark global_bandwidth_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "global-bandwidth",
    .summary = "Reads and writes of the device's memory",
    .family = CLS_PROBE,
    .size_kind = CLS_SIZE_BYTES,
    .size_help = "bytes in each array, rounded up to 32-bit words",
    .default_size = "256MiB",
    .precisions = CLS_BIT(CLS_FP32),
    .params = params,
    .knobs = knobs,
    .variants =
        (const cls_variant[]){{"tuned", "Aligned vectors, a tile for each group", record}, {0}},
    .unit = CLS_UNIT_BYTES,
    .work_help = "n bytes for each pass of read, n for write, 2n for copy, 3n for triad",
    .tolerance_help = "exact",
    .plan = plan,
    .verify = verify,
};
