/* The tuned variant: shapes the passes of kernels/fourier/pass.cl to the device. */
#include "benchmarks/common/stream.h"
#include "benchmarks/fourier/fourier.h"
#include "benchmarks/fourier/passes.h"
#include "benchmarks/fourier/roots.h"

enum { MOST_STAGES = 6, LONGEST_LINE = 16384 };
enum { GPU_GROUP = 256, BANKS = 32, CACHE_LINE = 64, SECTOR = 32 };

/* clang-format off */
const cls_key fourier_knobs[] = {
  CLS_PATH_KNOB, CLS_GROUP_KNOB, WIDTH_KNOB, BYPASS_KNOB,
  {"radix", "Most points in a work-item's registers", CLS_INTEGER, NULL, 2, 32, CLS_POWER_OF_TWO, NULL},
  {"length", "Most points of a line in one pass", CLS_INTEGER, NULL, 4, LONGEST_LINE, CLS_POWER_OF_TWO, NULL},
  {"lines", "Interleaved lines that move together", CLS_INTEGER, NULL, 1, 64, CLS_POWER_OF_TWO, NULL},
  {"slices", "2 allows lines twice as long, at twice the radix", CLS_INTEGER, NULL, 1, 2, CLS_ANY, NULL},
  {0}};
/* clang-format on */

/* What the device and the knobs allow. */
typedef struct {
  bool is_cpu;
  uint64_t group, width, radix, lines, slices;
  uint64_t capacity; /* points that a group holds */
  line_limits longest;
} limits;

static uint64_t real_bytes(const cls_job *job) {
  return cls_type_bytes(cls_arithmetic_type(job->precision));
}

/* Reals of local memory for this many points, with the gaps that pass_gpu.cl leaves. */
static uint64_t gpu_slots(uint64_t points, uint64_t radix) {
  return points + points / radix + BANKS;
}

/* `length`, or as much of it as the most stages cover. */
static uint64_t deepest(uint64_t length, uint64_t radix) {
  return cls_min(length, UINT64_C(1) << MOST_STAGES * bits_of(radix));
}

static line_limits gpu_longest(limits most, uint64_t length) {
  uint64_t whole = cls_min(deepest(length, most.radix), most.slices * most.capacity);
  return (line_limits){whole, cls_min(whole, cls_max(most.radix, most.capacity / most.lines)),
                       whole};
}

/* Short runs of memory and sliced lines each slow a pass by up to half, so they must save one. */
static limits with_fewest_passes(const cls_job *job, limits most) {
  uint64_t point_bytes = 2 * cls_type_bytes(job->precision);
  size_t fewest = SIZE_MAX;
  limits trial = most;
  for (trial.slices = 1; trial.slices <= 2; trial.slices++)
    for (trial.lines = 4 * SECTOR / point_bytes; trial.lines * point_bytes >= SECTOR;
         trial.lines /= 2) {
      size_t count = passes_of(fourier_shape_of(job), gpu_longest(trial, LONGEST_LINE)).count;
      if (count < fewest) {
        fewest = count;
        most = trial;
      }
    }
  return most;
}

static limits gpu_limits(cls_job *job) {
  const cls_device *device = job->device;
  /* Radix 32 takes 100 registers: for long transforms, where local memory shows a large core. */
  bool is_wide = fourier_points(fourier_shape_of(job)) > GPU_GROUP * 16 &&
                 gpu_slots(GPU_GROUP * 32, 32) * real_bytes(job) <= device->local_bytes;
  limits most = {.group = cls_group_size(job, GPU_GROUP),
                 .radix = cls_knob(job, "radix", is_wide ? 32 : 16),
                 .lines = CACHE_LINE / (2 * real_bytes(job)),
                 .slices = 1};
  most.capacity = most.group * most.radix;
  while (most.capacity > most.radix &&
         gpu_slots(most.capacity, most.radix) * real_bytes(job) > device->local_bytes)
    most.capacity /= 2;
  /* Slices take 200 registers, which the GPUs that tell of a warp or a wavefront have. */
  if (device->sub_group_size >= 32)
    most = with_fewest_passes(job, most);
  most.lines = cls_knob(job, "lines", most.lines);
  most.slices = cls_knob(job, "slices", most.slices);
  uint64_t length = cls_max(4, cls_min(LONGEST_LINE, most.slices * most.capacity));
  most.longest = gpu_longest(most, cls_knob(job, "length", length));
  return most;
}

static limits cpu_limits(cls_job *job) {
  uint64_t width = job->device->vector_width * sizeof(float) / real_bytes(job);
  /* Radix 8 spills unless there are 32 vector registers, which the widest vectors come with. */
  limits most = {.is_cpu = true,
                 .width = cls_knob(job, "width", cls_power_below(cls_min(16, width))),
                 .radix = cls_knob(job, "radix", job->device->vector_width > 8 ? 8 : 4),
                 .lines = cls_knob(job, "lines", 64)};
  /* Half of local memory, which leaves room for the gaps. */
  most.capacity = cls_power_below(job->device->local_bytes / (4 * real_bytes(job)));
  /* A few long lines would leave lanes idle, which costs more than a second pass. */
  fourier_shape shape = fourier_shape_of(job);
  bool are_few = 2 * shape.count * shape.rows <= most.width && shape.columns <= 4096;
  uint64_t length = cls_knob(job, "length", are_few ? 512 : 4096);
  most.longest.whole = cls_min(deepest(length, most.radix), cls_max(2, most.capacity / most.width));
  most.longest.apart = cls_min(most.longest.whole, 1024);
  return most;
}

static void begin_program(cls_job *job, const char *file, pass trip, uint64_t width,
                          uint64_t radix) {
  uint64_t stages = trip.length > 1 ? cls_divide_up(bits_of(trip.length), bits_of(radix)) : 1;
  roots_program(job, file, width);
  cls_define(job, "SORTS", trip.sorts);
  cls_define(job, "IN_PLACE", trip.is_in_place);
  cls_define(job, "LENGTH_BITS", bits_of(trip.length));
  cls_define(job, "STRIDE_BITS", bits_of(trip.stride));
  cls_define(job, "ROW_BITS", trip.sorts ? bits_of(trip.sorted_rows) : 0);
  cls_define(job, "STACK_BITS", bits_of(trip.stack));
  cls_define(job, "INNER_BITS", bits_of(trip.inner));
  cls_define(job, "POINT_BITS", bits_of(radix));
  cls_define(job, "STAGES", stages);
}

static cls_range gpu_program(cls_job *job, const limits *most, pass trip) {
  uint64_t slices = cls_divide_up(trip.length, most->capacity);
  uint64_t radix = cls_min(slices * most->radix, trip.length);
  /* Short lines in one piece are shared all the same, so that neighbours fill a memory sector. */
  while (trip.sorts && radix > 2 && trip.length / radix < (radix > 4 ? 8 : 4) &&
         trip.length / radix < most->group)
    radix /= 2;
  uint64_t team = trip.length / radix;
  uint64_t lines = cls_min(most->group / team, slices * most->capacity / trip.length);
  begin_program(job, "fourier/pass_gpu.cl", trip, 1, radix);
  cls_define(job, "GROUP", lines * team);
  cls_define(job, "SLOTS", team > 1 ? gpu_slots(lines * trip.length / slices, radix) : 1);
  cls_define(job, "SLICES", slices);
  return cls_range_1d(trip.lines * team, lines * team);
}

static cls_range cpu_program(cls_job *job, const limits *most, pass trip) {
  bool is_along = trip.sorts && trip.stride == 1;
  uint64_t width = cls_min(most->width, trip.inner > 1 ? trip.inner : is_along ? 16 : trip.stride);
  if (trip.sorts && trip.inner == 1)
    width = cls_min(width, 2 * trip.length);
  /* Very short lines come several strips at a time, since a work-item has a cost of its own. */
  uint64_t together = is_along ? 512 / trip.length : cls_min(most->lines, trip.stride);
  uint64_t strips = cls_max(1, cls_min(together, most->capacity / cls_max(4, trip.length)) / width);
  begin_program(job, "fourier/pass_cpu.cl", trip, width, cls_min(most->radix, trip.length));
  cls_define(job, "STRIPS", strips);
  /* Going around the cache pays only for short lines, and for stores that fill cache lines. */
  uint64_t bytes = 2 * cls_type_bytes(job->precision);
  bool may_pay = trip.length <= 256 && cls_min(width, trip.length) * bytes >= CACHE_LINE;
  if (trip.length == fourier_points(fourier_shape_of(job)))
    define_bypass(job, may_pay ? 2 * trip.lines * trip.length * bytes : 0);
  return cls_range_1d(cls_divide_up(trip.lines, strips * width), 1);
}

void fourier_tuned(cls_job *job) {
  limits most = cls_takes_cpu_path(job) ? cpu_limits(job) : gpu_limits(job);
  pass_list list = passes_of(fourier_shape_of(job), most.longest);
  roots_declare(job);
  for (size_t at = 0; at < list.count; at++) {
    pass trip = list.items[at];
    cls_range range = most.is_cpu ? cpu_program(job, &most, trip) : gpu_program(job, &most, trip);
    cls_define(job, "BACKWARD", at % 2);
    cls_launch(job, "fourier_pass", range, cls_arg_buffer("x"), cls_arg_buffer("y"),
               cls_arg_buffer("roots"), cls_arg_index(trip.lines), cls_arg_index(trip.hop));
  }
}
