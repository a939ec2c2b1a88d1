/* Chooses the kernel, vector width, stages and strips of each pass on a CPU. The kernels are
   kernels/fourier/line_cpu.cl and pass_cpu.cl.

   The thresholds are empirical. docs/performance.md gives the times that they reach with PoCL 3.1
   on two Zen 3 cores. */
#include "benchmarks/fourier/tuned_cpu.h"

#include "benchmarks/common/stream.h"
#include "benchmarks/fourier/bluestein.h"
#include "benchmarks/fourier/pass_program.h"

#include <inttypes.h>
#include <stdio.h>

enum {
  LONGEST_INTERLEAVED = 4095, /* from 4096 points, two passes are faster */
  LONGEST_LANE = 65536,       /* the kernels keep a lane's positions in 16 bits */
  USUAL_LINE = 32768          /* in points; a line this long pays whatever the cache */
};

/* What the device and the knobs allow. */
typedef struct {
  uint64_t width, radix, lines, length;
  uint64_t capacity; /* points in a work-item's local memory */
  bool may_use_scratch;
} limits;

static limits cpu_limits(cls_job *job) {
  const cls_device *device = job->device;
  fourier_shape shape = fourier_shape_of(job);
  uint64_t width = device->vector_width * sizeof(float) / real_bytes(job);
  uint64_t lines = shape.count * shape.rows;
  /* With fewer lines than cores, two passes of shorter lines beat one of the longest. With several
     for each core, one pass wins while the cores' lines take a quarter of the last cache. */
  bool has_many_lines = lines >= 2 * (uint64_t)device->compute_units;
  uint64_t cached = device->cache_bytes / 4 / device->compute_units / (2 * real_bytes(job));
  uint64_t length = has_many_lines ? cls_max(USUAL_LINE, cls_min(cached, LONGEST_LINE))
                                   : USUAL_LINE / (lines < device->compute_units ? 2U : 1U);
  return (limits){
      .width = cls_knob(job, "width", cls_power_below(cls_min(16, width))),
      /* Radix 8 spills unless there are 32 vector registers, which the widest vectors come with. */
      .radix = cls_knob(job, "radix", device->vector_width > 8 ? 8 : 4),
      .lines = cls_knob(job, "lines", 64),
      .length = cls_knob(job, "length", cls_power_below(length)),
      /* Half of local memory, which leaves room for the padding. */
      .capacity = cls_power_below(device->local_bytes / (4 * real_bytes(job))),
      .may_use_scratch = has_many_lines};
}

/* The stages of a transform within one lane, with one to spare for merging lanes; or none. A
   radix half as high again, such as 6, spills little and saves stages. */
static stage_list lane_stages(const limits *limit, uint64_t length) {
  return stages_choose(length, (stage_limits){3 * limit->radix / 2, 0, MOST_STAGES - 1});
}

/* Whether pass_cpu.cl can take a line. */
static bool fits_lane(const limits *limit, uint64_t length) {
  return length <= cls_max(2, limit->capacity / limit->width) && lane_stages(limit, length).count;
}

/* The width at which line_cpu.cl would take a line. */
static uint64_t line_width(const limits *limit, uint64_t length) {
  uint64_t root = UINT64_C(1) << bits_of(cls_power_below(length)) / 2;
  return cls_min(cls_min(limit->width, root), UINT64_C(1) << bits_of(length));
}

/* A convolution needs room for its spectrum too. */
static bool line_is_local(const limits *limit, uint64_t length, bool convolves) {
  return length <= (convolves ? limit->capacity / 8 * 7 : limit->capacity);
}

/* Whether line_cpu.cl can take a line. */
static bool fits_line(const limits *limit, uint64_t length, bool convolves) {
  uint64_t lane = length / line_width(limit, length);
  return (line_is_local(limit, length, convolves) || limit->may_use_scratch) &&
         lane <= LONGEST_LANE && lane_stages(limit, lane).count;
}

/* Two passes with full vectors beat one that fills under half of each. */
static bool fits(const void *context, uint64_t length, line_kind kind) {
  const limits *limit = context;
  if (kind == STACKED_LINE || length > limit->length)
    return false;
  if (kind == INTERLEAVED_LINE)
    return length <= LONGEST_INTERLEAVED && fits_lane(limit, length);
  return fits_lane(limit, length) ||
         (2 * line_width(limit, length) >= limit->width && fits_line(limit, length, false));
}

static uint64_t convolution_length(const fourier_method *method, fourier_task task) {
  const limits *limit = method->limits;
  uint64_t padded = padded_length(task.shape.columns, limit->width * limit->width);
  return task.inner == 1 && padded <= limit->length && fits_line(limit, padded, true) ? padded : 0;
}

/* Non-temporal stores must be aligned, and never pay in place. They pay if each vector is a cache
   line. Shorter vectors that fill one together pay only in a single pass of short lines. */
static void choose_bypass(cls_job *job, const fourier_pass *pass, uint64_t width, bool is_aligned) {
  bool is_short = pass->length <= 256 && pass->length == fourier_points(fourier_shape_of(job));
  uint64_t pair_bytes = cls_min(width, pass->length) * point_bytes(job);
  bool may_pay = pair_bytes >= (is_short ? CACHE_LINE : 2 * CACHE_LINE);
  if (is_aligned && pass->reorders && pass->inner == 1 && pass->points == pass->length)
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

/* Declares a buffer named after the pass's table, of this many points. */
static const char *declare_strips(cls_job *job, cls_argument table, uint64_t points) {
  enum { NAME_BYTES = 32 };
  char *name = cls_allocate(job, NAME_BYTES, 1);
  snprintf(name, NAME_BYTES, "%s_strips", table.buffer);
  cls_declare(job, .name = name, .role = CLS_SCRATCH, .type = cls_arithmetic_type(job->precision),
              .shape = {points}, .is_complex = true);
  return name;
}

/* line_cpu.cl. To amortise its overhead, a work-item takes several short lines if there are many.
   With scratch there is a work-item for each core, so that all of that buffer stays in the cache.
 */
static void launch_lines(fourier_method *method, const fourier_pass *pass) {
  cls_job *job = method->job;
  bool convolves = pass->points < pass->length;
  bool is_local = line_is_local(method->limits, pass->length, convolves);
  uint64_t strips =
      is_local ? cls_max(1, cls_min(4096 / pass->length, cls_power_below(pass->lines / 16)))
               : cls_divide_up(pass->lines, job->device->compute_units);
  uint64_t items = cls_divide_up(pass->lines, strips);
  uint64_t width = line_width(method->limits, pass->length), lane = pass->length / width;
  /* The strip, more than its padding, and the spectrum. */
  uint64_t pitch = lane + lane / 16 + 4 + (convolves ? lane : 0);
  stage_list stages = lane_stages(method->limits, lane);
  plan_header source = list_positions(job, &stages, lane / stages.items[0].block);
  stages_append(&stages, width);
  cls_argument table = pass_program(method, &source, "fourier/line_cpu.cl", pass, &stages);
  cls_define(job, "WIDTH", width);
  cls_define(job, "STRIPS", strips);
  cls_define(job, "SCRATCH_PITCH", is_local ? 0 : pitch);
  choose_bypass(job, pass, width, lane % width == 0);
  pass_launch(job, pass, table, is_local ? NULL : declare_strips(job, table, items * pitch * width),
              cls_range_1d(items, 1));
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
  uint64_t run = pass->stride > 1 ? layout.run : pass->lines;
  uint64_t tiles = pass->lines / run * cls_divide_up(run, layout.strips * layout.width);
  stage_list stages = lane_stages(method->limits, pass->length);
  plan_header source =
      list_positions(job, &stages, pass->length / (pass->stride > 1 ? stages.items[0].block : 1));
  cls_argument table = pass_program(method, &source, "fourier/pass_cpu.cl", pass, &stages);
  cls_define(job, "WIDTH", layout.width);
  cls_define(job, "RUN", layout.run);
  cls_define(job, "STRIPS", layout.strips);
  /* The next tile displaces this one from the L2 cache, which pays only if it comes from memory. */
  bool is_cached = 2 * pass->lines * pass->length * point_bytes(job) < job->device->cache_bytes;
  cls_define(job, "PREFETCHES", pass->stride > 1 && !is_cached);
  choose_bypass(job, pass, layout.width, 2 * pass->length % layout.width == 0);
  pass_launch(job, pass, table, NULL, cls_range_1d(tiles, 1));
}

/* line_cpu.cl wins if the line fills whole vectors, or if there are too few lines to fill them. */
static bool goes_by_line(const limits *limit, const fourier_pass *pass) {
  if (pass->points < pass->length)
    return true;
  if (pass->stride > 1 || !fits_line(limit, pass->length, false))
    return false;
  return !fits_lane(limit, pass->length) ||
         (pass->length >= limit->width * limit->width &&
          line_width(limit, pass->length) >= cls_min(limit->width, pass->lines));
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
