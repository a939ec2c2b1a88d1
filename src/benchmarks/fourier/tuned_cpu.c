/* Chooses the kernel, vector width, radix and strips of each pass on a CPU. The kernels are
   kernels/fourier/line_cpu.cl and pass_cpu.cl.

   The thresholds are empirical. docs/performance.md gives the rates that they reach with PoCL 3.1
   on two Zen 3 cores. */
#include "benchmarks/fourier/tuned_cpu.h"

#include "benchmarks/common/stream.h"
#include "benchmarks/fourier/pass_program.h"

/* What the device and the knobs allow. */
typedef struct {
  uint64_t width, radix, lines;
  uint64_t capacity;    /* points in a work-item's local memory */
  uint64_t lane_length; /* the longest transform within one lane */
  line_limits longest;
} limits;

static limits cpu_limits(cls_job *job) {
  uint64_t width = job->device->vector_width * sizeof(float) / real_bytes(job);
  /* Radix 8 spills unless there are 32 vector registers, which the widest vectors come with. */
  limits limit = {.width = cls_knob(job, "width", cls_power_below(cls_min(16, width))),
                  .radix = cls_knob(job, "radix", job->device->vector_width > 8 ? 8 : 4),
                  .lines = cls_knob(job, "lines", 64)};
  /* Half of local memory, which leaves room for the padding. */
  limit.capacity = cls_power_below(job->device->local_bytes / (4 * real_bytes(job)));
  /* With fewer lines than cores, two passes of shorter lines beat one of the longest. */
  fourier_shape shape = fourier_shape_of(job);
  bool has_few_lines = shape.count * shape.rows < job->device->compute_units;
  uint64_t length = cls_knob(job, "length", has_few_lines ? LONGEST_LINE / 2 : LONGEST_LINE);
  limit.lane_length = within_stages(cls_max(2, limit.capacity / limit.width), limit.radix);
  limit.longest.contiguous = cls_min(length, limit.lane_length * limit.width);
  limit.longest.interleaved = cls_min(cls_min(length, limit.lane_length), 1024);
  return limit;
}

/* Non-temporal stores pay only in a single pass of short lines, where they fill cache lines. */
static void choose_bypass(cls_job *job, fourier_pass pass, uint64_t width) {
  bool may_pay = pass.length <= 256 && cls_min(width, pass.length) * point_bytes(job) >= CACHE_LINE;
  if (pass.length == fourier_points(fourier_shape_of(job)))
    define_bypass(job, may_pay ? 2 * pass.lines * pass.length * point_bytes(job) : 0);
}

/* line_cpu.cl. To amortise its overhead, a work-item takes several short lines if there are many.
 */
static cls_range line_program(cls_job *job, const limits *limit, fourier_pass pass) {
  uint64_t strips = cls_max(1, cls_min(4096 / pass.length, cls_power_below(pass.lines / 16)));
  uint64_t width = cls_min(limit->width, UINT64_C(1) << bits_of(pass.length) / 2);
  fourier_pass lane = pass;
  lane.length /= width;
  pass_program(job, "fourier/line_cpu.cl", lane, width, cls_min(limit->radix, lane.length));
  cls_define(job, "WIDTH_BITS", bits_of(width));
  cls_define(job, "STRIPS", strips);
  choose_bypass(job, pass, width);
  return cls_range_1d(cls_divide_up(pass.lines, strips), 1);
}

/* pass_cpu.cl. */
static cls_range strips_program(cls_job *job, const limits *limit, fourier_pass pass) {
  bool is_contiguous = pass.reorders && pass.stride == 1;
  uint64_t width = cls_min(limit->width, pass.inner > 1  ? pass.inner
                                         : is_contiguous ? 16
                                                         : pass.stride);
  if (pass.reorders && pass.inner == 1)
    width = cls_min(width, 2 * pass.length);
  /* Very short lines come several strips at a time, to amortise a work-item's overhead. */
  uint64_t together = is_contiguous ? 512 / pass.length : cls_min(limit->lines, pass.stride);
  uint64_t strips =
      cls_max(1, cls_min(together, limit->capacity / cls_max(4, pass.length)) / width);
  pass_program(job, "fourier/pass_cpu.cl", pass, width, cls_min(limit->radix, pass.length));
  cls_define(job, "STRIPS", strips);
  choose_bypass(job, pass, width);
  return cls_range_1d(cls_divide_up(pass.lines, strips * width), 1);
}

void fourier_on_cpu(cls_job *job) {
  limits limit = cpu_limits(job);
  pass_list list = passes_of(fourier_shape_of(job), limit.longest);
  for (size_t at = 0; at < list.count; at++) {
    fourier_pass pass = list.items[at];
    bool is_long = pass.length >= limit.width * limit.width || pass.length > limit.lane_length;
    bool by_line = pass.reorders && pass.stride == 1 && is_long;
    pass_launch(job, pass, (by_line ? line_program : strips_program)(job, &limit, pass));
  }
}
