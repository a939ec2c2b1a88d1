/* Chooses the kernel, vector width, stages and strips of each pass on a CPU. The kernels are
   kernels/fourier/line_cpu.cl and pass_cpu.cl.

   The thresholds are empirical. docs/performance.md gives the rates that they reach with PoCL 3.1
   on two Zen 3 cores. */
#include "benchmarks/fourier/tuned_cpu.h"

#include "benchmarks/common/stream.h"
#include "benchmarks/fourier/bluestein.h"
#include "benchmarks/fourier/pass_program.h"

#include <inttypes.h>

enum { LONGEST_INTERLEAVED = 1024 };

/* What the device and the knobs allow. */
typedef struct {
  uint64_t width, radix, lines, length;
  uint64_t capacity; /* points in a work-item's local memory */
} limits;

static limits cpu_limits(cls_job *job) {
  fourier_shape shape = fourier_shape_of(job);
  uint64_t width = job->device->vector_width * sizeof(float) / real_bytes(job);
  /* Radix 8 spills unless there are 32 vector registers, which the widest vectors come with. */
  bool takes_radix_8 = job->device->vector_width > 8 || !is_power_of_two(fourier_points(shape));
  /* With fewer lines than cores, two passes of shorter lines beat one of the longest. */
  bool has_few_lines = shape.count * shape.rows < job->device->compute_units;
  return (limits){.width = cls_knob(job, "width", cls_power_below(cls_min(16, width))),
                  .radix = cls_knob(job, "radix", takes_radix_8 ? 8 : 4),
                  .lines = cls_knob(job, "lines", 64),
                  .length =
                      cls_knob(job, "length", has_few_lines ? LONGEST_LINE / 2 : LONGEST_LINE),
                  /* Half of local memory, which leaves room for the padding. */
                  .capacity = cls_power_below(job->device->local_bytes / (4 * real_bytes(job)))};
}

/* The stages of a transform within one lane, with one to spare for merging lanes; or none. */
static stage_list lane_stages(const limits *limit, uint64_t length) {
  return stages_choose(length, (stage_limits){limit->radix, 0, MOST_STAGES - 1});
}

static bool fits_lane(const limits *limit, uint64_t length) {
  return length <= cls_max(2, limit->capacity / limit->width) && lane_stages(limit, length).count;
}

/* The width at which line_cpu.cl would take a line. */
static uint64_t line_width(const limits *limit, uint64_t length) {
  uint64_t root = UINT64_C(1) << bits_of(cls_power_below(length)) / 2;
  return cls_min(cls_min(limit->width, root), UINT64_C(1) << bits_of(length));
}

static bool fits(const void *context, uint64_t length, line_kind kind) {
  const limits *limit = context;
  if (kind == STACKED_LINE || length > limit->length)
    return false;
  if (kind == INTERLEAVED_LINE)
    return length <= LONGEST_INTERLEAVED && fits_lane(limit, length);
  return fits_lane(limit, length) || fits_lane(limit, length / line_width(limit, length));
}

/* line_cpu.cl convolves a line if there is room for its spectrum too. */
static uint64_t convolution_length(const fourier_method *method, fourier_task task) {
  const limits *limit = method->limits;
  uint64_t padded = padded_length(task.shape.columns, limit->width * limit->width);
  bool fits_twice = padded <= limit->length && 8 * padded <= 7 * limit->capacity;
  return task.inner == 1 && fits_twice && fits_lane(limit, padded / limit->width) ? padded : 0;
}

/* Non-temporal stores pay only in a single pass of short lines, where they fill cache lines. They
   must be aligned. */
static void choose_bypass(cls_job *job, const fourier_pass *pass, uint64_t width, bool is_aligned) {
  bool may_pay =
      pass->length <= 256 && cls_min(width, pass->length) * point_bytes(job) >= CACHE_LINE;
  if (is_aligned && pass->length == fourier_points(fourier_shape_of(job)))
    define_bypass(job, may_pay ? 2 * pass->lines * pass->length * point_bytes(job) : 0);
}

/* Lists where a lane's first `count` samples go. The last stage merges neighbouring samples. */
static plan_header list_positions(cls_job *job, const stage_list *stages, uint64_t count) {
  factor_list bases = {.count = stages->count};
  for (size_t at = 0; at < stages->count; at++)
    bases.items[at] = stages->items[stages->count - 1 - at].radix;
  plan_header source = {.job = job};
  header_add(&source, "#define SAMPLE_POSITIONS");
  for (uint64_t sample = 0; sample < count; sample++)
    header_add(&source, "%s %" PRIu64 ",", sample % 16 ? "" : " \\\n ",
               reverse_digits(sample, &bases));
  return source;
}

/* line_cpu.cl. To amortise its overhead, a work-item takes several short lines if there are many.
 */
static void launch_lines(fourier_method *method, const fourier_pass *pass) {
  cls_job *job = method->job;
  uint64_t strips = cls_max(1, cls_min(4096 / pass->length, cls_power_below(pass->lines / 16)));
  uint64_t width = line_width(method->limits, pass->length), lane = pass->length / width;
  stage_list stages = lane_stages(method->limits, lane);
  plan_header source = list_positions(job, &stages, lane / stages.items[0].block);
  stages_append(&stages, width);
  cls_argument table = pass_program(method, &source, "fourier/line_cpu.cl", pass, &stages);
  cls_define(job, "WIDTH", width);
  cls_define(job, "STRIPS", strips);
  choose_bypass(job, pass, width, lane % width == 0);
  pass_launch(job, pass, table, cls_range_1d(cls_divide_up(pass->lines, strips), 1));
}

typedef struct {
  uint64_t width, run, strips;
} strip_layout;

static strip_layout layout_of(const limits *limit, const fourier_pass *pass) {
  bool is_contiguous = pass->stride == 1;
  uint64_t room = cls_max(1, limit->capacity / cls_max(4, pass->length));
  uint64_t neighbours = is_contiguous ? limit->width : pass->inner > 1 ? pass->inner : pass->stride;
  uint64_t width = cls_power_below(cls_min(cls_min(limit->width, room), neighbours));
  if (pass->reorders && pass->inner == 1)
    width = cls_min(width, cls_power_below(2 * pass->length));
  /* Very short lines come several strips at a time, to amortise a work-item's overhead. */
  if (is_contiguous)
    return (strip_layout){width, width, cls_max(1, cls_min(512 / pass->length, room) / width)};
  /* Strips that overlap come in pairs. */
  if (neighbours % width && room < 2 * width)
    width /= 2;
  uint64_t run = neighbours % width ? neighbours : pass->stride;
  uint64_t strips = cls_min(cls_divide_up(cls_min(limit->lines, run), width), room / width);
  return (strip_layout){width, run, cls_max(strips, run % width ? 2 : 1)};
}

/* pass_cpu.cl. */
static void launch_strips(fourier_method *method, const fourier_pass *pass) {
  cls_job *job = method->job;
  strip_layout layout = layout_of(method->limits, pass);
  stage_list stages = lane_stages(method->limits, pass->length);
  plan_header source =
      list_positions(job, &stages, pass->length / (pass->stride > 1 ? stages.items[0].block : 1));
  cls_argument table = pass_program(method, &source, "fourier/pass_cpu.cl", pass, &stages);
  cls_define(job, "WIDTH", layout.width);
  cls_define(job, "RUN", layout.run);
  cls_define(job, "STRIPS", layout.strips);
  choose_bypass(job, pass, layout.width, 2 * pass->length % layout.width == 0);
  uint64_t run = pass->stride > 1 ? layout.run : pass->lines;
  uint64_t tiles = pass->lines / run * cls_divide_up(run, layout.strips * layout.width);
  pass_launch(job, pass, table, cls_range_1d(tiles, 1));
}

/* A line of its own pays if it fills whole vectors, or if there are too few lines to fill them. */
static bool goes_by_line(const limits *limit, const fourier_pass *pass) {
  uint64_t width = line_width(limit, pass->length);
  bool is_long = pass->length >= limit->width * limit->width;
  return pass->stride == 1 && (pass->points < pass->length ||
                               (fits_lane(limit, pass->length / width) &&
                                (!fits_lane(limit, pass->length) ||
                                 (is_long && width >= cls_min(limit->width, pass->lines)))));
}

static void transform(fourier_method *method, fourier_task task) {
  pass_list list = passes_of(method->job, task, (line_rule){fits, method->limits});
  for (const fourier_pass *pass = list.items; pass < list.items + list.count; pass++)
    (goes_by_line(method->limits, pass) ? launch_lines : launch_strips)(method, pass);
}

void fourier_on_cpu(cls_job *job) {
  limits limit = cpu_limits(job);
  launch_any_size(&(fourier_method){job, &limit, 0, transform, convolution_length}, limit.width);
}
