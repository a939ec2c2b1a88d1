/* Shapes the passes of kernels/fourier/line_cpu.cl and pass_cpu.cl to the device. */
#include "benchmarks/common/stream.h"
#include "benchmarks/fourier/tuned.h"

/* What the device and the knobs allow. */
typedef struct {
  uint64_t width, radix, lines;
  uint64_t capacity, in_a_lane; /* points that a work-item holds; and of those, in a lane */
  line_limits longest;
} limits;

static limits cpu_limits(cls_job *job) {
  uint64_t width = job->device->vector_width * sizeof(float) / real_bytes(job);
  /* Radix 8 spills unless there are 32 vector registers, which the widest vectors come with. */
  limits most = {.width = cls_knob(job, "width", cls_power_below(cls_min(16, width))),
                 .radix = cls_knob(job, "radix", job->device->vector_width > 8 ? 8 : 4),
                 .lines = cls_knob(job, "lines", 64)};
  /* Half of local memory, which leaves room for the gaps. */
  most.capacity = cls_power_below(job->device->local_bytes / (4 * real_bytes(job)));
  /* With idle cores, two passes beat the longest line. */
  fourier_shape shape = fourier_shape_of(job);
  bool are_few = shape.count * shape.rows < job->device->compute_units;
  uint64_t length = cls_knob(job, "length", are_few ? LONGEST_LINE / 2 : LONGEST_LINE);
  most.in_a_lane = deepest(cls_max(2, most.capacity / most.width), most.radix);
  most.longest.whole = cls_min(length, most.in_a_lane * most.width);
  most.longest.apart = cls_min(cls_min(length, most.in_a_lane), 1024);
  return most;
}

/* Going around the cache pays only for short lines, and for stores that fill cache lines. */
static void choose_bypass(cls_job *job, pass trip, uint64_t width) {
  bool may_pay = trip.length <= 256 && cls_min(width, trip.length) * point_bytes(job) >= CACHE_LINE;
  if (trip.length == fourier_points(fourier_shape_of(job)))
    define_bypass(job, may_pay ? 2 * trip.lines * trip.length * point_bytes(job) : 0);
}

/* A work-item has a cost of its own, so it takes several short lines where there are plenty. */
static cls_range line_program(cls_job *job, const limits *most, pass trip) {
  uint64_t strips = cls_max(1, cls_min(4096 / trip.length, cls_power_below(trip.lines / 16)));
  uint64_t width = cls_min(most->width, UINT64_C(1) << bits_of(trip.length) / 2);
  pass lane = trip;
  lane.length /= width;
  pass_program(job, "fourier/line_cpu.cl", lane, width, cls_min(most->radix, lane.length));
  cls_define(job, "WIDTH_BITS", bits_of(width));
  cls_define(job, "STRIPS", strips);
  choose_bypass(job, trip, width);
  return cls_range_1d(cls_divide_up(trip.lines, strips), 1);
}

static cls_range strips_program(cls_job *job, const limits *most, pass trip) {
  bool is_along = trip.sorts && trip.stride == 1;
  uint64_t width = cls_min(most->width, trip.inner > 1 ? trip.inner : is_along ? 16 : trip.stride);
  if (trip.sorts && trip.inner == 1)
    width = cls_min(width, 2 * trip.length);
  /* Very short lines come several strips at a time, since a work-item has a cost of its own. */
  uint64_t together = is_along ? 512 / trip.length : cls_min(most->lines, trip.stride);
  uint64_t strips = cls_max(1, cls_min(together, most->capacity / cls_max(4, trip.length)) / width);
  pass_program(job, "fourier/pass_cpu.cl", trip, width, cls_min(most->radix, trip.length));
  cls_define(job, "STRIPS", strips);
  choose_bypass(job, trip, width);
  return cls_range_1d(cls_divide_up(trip.lines, strips * width), 1);
}

void fourier_on_cpu(cls_job *job) {
  limits most = cpu_limits(job);
  pass_list list = passes_of(fourier_shape_of(job), most.longest);
  for (size_t at = 0; at < list.count; at++) {
    pass trip = list.items[at];
    bool is_long = trip.length >= most.width * most.width || trip.length > most.in_a_lane;
    bool by_line = trip.sorts && trip.stride == 1 && is_long;
    pass_launch(job, trip, (by_line ? line_program : strips_program)(job, &most, trip));
  }
}
