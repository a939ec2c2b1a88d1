/* The tuned variant: splits a transform into the passes of kernels/fourier/pass.cl. */
#include "benchmarks/common/stream.h"
#include "benchmarks/fourier/fourier.h"
#include "benchmarks/fourier/roots.h"

enum { MOST_STAGES = 6, LONGEST_LINE = 16384 };
enum { GPU_GROUP = 256, BANKS = 32, CACHE_LINE = 64, NARROW_COLUMNS = 16 };

/* clang-format off */
const cls_key fourier_knobs[] = {
  CLS_PATH_KNOB, CLS_GROUP_KNOB, WIDTH_KNOB, BYPASS_KNOB,
  {"radix", "Most points in a work-item's registers", CLS_INTEGER, NULL, 2, 32, CLS_POWER_OF_TWO, NULL},
  {"length", "Most points of a line in one pass", CLS_INTEGER, NULL, 4, LONGEST_LINE, CLS_POWER_OF_TWO, NULL},
  {"lines", "Interleaved lines that move together", CLS_INTEGER, NULL, 1, 64, CLS_POWER_OF_TWO, NULL},
  {0}};
/* clang-format on */

/* What the device and the knobs allow. */
typedef struct {
  bool is_cpu;
  uint64_t group, width, radix, lines;
  uint64_t capacity;               /* points that a group holds */
  uint64_t longest, longest_apart; /* of a line in one piece, and of an interleaved one */
} limits;

/* pass.cl explains these. `hop` is the distance between transforms in the source. */
typedef struct {
  bool sorts, is_in_place;
  uint64_t length, stride, inner, lines;
  uint64_t sorted_rows, hop;
} pass;

static uint64_t real_bytes(const cls_job *job) {
  return cls_type_bytes(cls_arithmetic_type(job->precision));
}

/* Reals of local memory for this many points, with the gaps that pass_gpu.cl leaves. */
static uint64_t gpu_slots(uint64_t points, uint64_t radix) {
  return points + points / radix + BANKS;
}

static limits gpu_limits(cls_job *job) {
  /* Radix 32 takes 100 registers: for long transforms, where local memory shows a large core. */
  bool is_wide = fourier_points(fourier_shape_of(job)) > GPU_GROUP * 16 &&
                 gpu_slots(GPU_GROUP * 32, 32) * real_bytes(job) <= job->device->local_bytes;
  limits most = {.group = cls_group_size(job, GPU_GROUP),
                 .radix = cls_knob(job, "radix", is_wide ? 32 : 16),
                 .lines = cls_knob(job, "lines", CACHE_LINE / (2 * real_bytes(job)))};
  most.capacity = most.group * most.radix;
  while (most.capacity > most.radix &&
         gpu_slots(most.capacity, most.radix) * real_bytes(job) > job->device->local_bytes)
    most.capacity /= 2;
  most.longest = cls_knob(job, "length", cls_max(4, cls_min(LONGEST_LINE, most.capacity)));
  most.longest = cls_min(most.longest, most.capacity);
  most.longest_apart = cls_min(most.longest, cls_max(most.radix, most.capacity / most.lines));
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
  most.longest = cls_knob(job, "length", are_few ? 512 : 4096);
  most.longest = cls_min(most.longest, cls_max(2, most.capacity / most.width));
  most.longest_apart = cls_min(most.longest, 1024);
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
  cls_define(job, "INNER_BITS", bits_of(trip.inner));
  cls_define(job, "POINT_BITS", bits_of(radix));
  cls_define(job, "STAGES", stages);
}

static cls_range gpu_program(cls_job *job, const limits *most, pass trip) {
  uint64_t radix = cls_min(most->radix, trip.length);
  /* Short lines in one piece are shared all the same, so that neighbours fill a memory sector. */
  while (trip.sorts && radix > 2 && trip.length / radix < (radix > 4 ? 8 : 4) &&
         trip.length / radix < most->group)
    radix /= 2;
  uint64_t team = trip.length / radix;
  uint64_t lines = cls_min(most->group / team, most->capacity / trip.length);
  begin_program(job, "fourier/pass_gpu.cl", trip, 1, radix);
  cls_define(job, "GROUP", lines * team);
  cls_define(job, "SLOTS", team > 1 ? gpu_slots(lines * trip.length, radix) : 1);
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

static void launch(cls_job *job, const limits *most, pass trip) {
  fourier_shape shape = fourier_shape_of(job);
  trip.lines = shape.count * fourier_points(shape) / trip.length;
  cls_range range = most->is_cpu ? cpu_program(job, most, trip) : gpu_program(job, most, trip);
  cls_launch(job, "fourier_pass", range, cls_arg_buffer("x"), cls_arg_buffer("y"),
             cls_arg_buffer("roots"), cls_arg_index(trip.lines), cls_arg_index(trip.hop));
}

/* Splits a pass over a whole axis into as few as the limits allow, of nearly equal lengths. */
static void launch_axis(cls_job *job, const limits *most, pass whole) {
  bool fits = whole.inner == 1 && whole.length <= most->longest;
  uint64_t passes = fits ? 1 : cls_divide_up(bits_of(whole.length), bits_of(most->longest_apart));
  pass trip = whole;
  for (uint64_t done = 1; passes > 0; passes--, done *= trip.length) {
    trip.length = UINT64_C(1) << cls_divide_up(bits_of(whole.length / done), passes);
    trip.stride = whole.inner * (trip.sorts ? whole.length / trip.length : done);
    launch(job, most, trip);
    trip.sorts = false;
    trip.is_in_place = true;
  }
}

void fourier_tuned(cls_job *job) {
  fourier_shape shape = fourier_shape_of(job);
  limits most = cls_takes_cpu_path(job) ? cpu_limits(job) : gpu_limits(job);
  uint64_t deepest = UINT64_C(1) << MOST_STAGES * bits_of(most.radix);
  most.longest = cls_min(most.longest, deepest);
  most.longest_apart = cls_min(most.longest_apart, deepest);
  roots_declare(job);
  /* Sorting narrow rows would scatter scraps of cache lines, so their columns go first. */
  bool is_narrow = shape.rows > 1 && shape.columns <= cls_min(NARROW_COLUMNS, most.longest);
  pass rows = {.sorts = true,
               .is_in_place = is_narrow,
               .length = shape.columns,
               .inner = 1,
               .sorted_rows = is_narrow ? 1 : shape.rows,
               .hop = shape.rows > 1 ? shape.columns : shape.hop};
  pass columns = {.sorts = is_narrow,
                  .is_in_place = !is_narrow,
                  .length = shape.rows,
                  .inner = shape.columns,
                  .sorted_rows = 1,
                  .hop = shape.hop};
  launch_axis(job, &most, is_narrow ? columns : rows);
  launch_axis(job, &most, is_narrow ? rows : columns);
}
