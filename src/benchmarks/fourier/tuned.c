/* The tuned variant: shapes the passes of kernels/fourier/pass.cl to the device. */
#include "benchmarks/common/stream.h"
#include "benchmarks/fourier/fourier.h"
#include "benchmarks/fourier/passes.h"
#include "benchmarks/fourier/roots.h"

enum { MOST_STAGES = 6, LONGEST_LINE = 16384 };
enum { GPU_GROUP = 256, BANKS = 32, CACHE_LINE = 64, SECTOR = 32, FAR_STRIDE = 1024 };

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

static uint64_t point_bytes(const cls_job *job) {
  return 2 * cls_type_bytes(job->precision);
}

/* Reals of local memory for this many points, with the gaps that pass_gpu.cl leaves. */
static uint64_t gpu_slots(uint64_t points, uint64_t radix) {
  return points + points / radix + BANKS;
}

static bool fits_local(const cls_job *job, uint64_t points, uint64_t radix) {
  return gpu_slots(points, radix) * real_bytes(job) <= job->device->local_bytes;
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

/* Runs of one sector slow a pass by a third, so a run is shortened only where that saves a pass. */
static uint64_t fastest_lines(const cls_job *job, limits most) {
  uint64_t shortest = SECTOR / point_bytes(job), best = 0;
  size_t fewest = SIZE_MAX;
  for (most.lines = 4 * shortest; most.lines >= shortest; most.lines /= 2) {
    size_t count = passes_of(fourier_shape_of(job), gpu_longest(most, LONGEST_LINE)).count;
    if (count < fewest) {
      fewest = count;
      best = most.lines;
    }
  }
  return best;
}

static limits gpu_limits(cls_job *job) {
  fourier_shape shape = fourier_shape_of(job);
  uint64_t points = fourier_points(shape);
  /* Radix 32 takes 100 registers, so local memory must show a large core. Between 64 and 4096
     points, only halves move fast enough to gain from it. */
  bool is_half = job->precision == CLS_FP16;
  bool is_wide =
      (points <= 32 || points > GPU_GROUP * 16 || is_half) && fits_local(job, GPU_GROUP * 32, 32);
  limits most = {.group = cls_group_size(job, points > GPU_GROUP * 8 ? GPU_GROUP : GPU_GROUP / 2),
                 .radix = cls_knob(job, "radix", is_wide ? 32 : 16)};
  most.capacity = most.group * most.radix;
  while (most.capacity > most.radix && !fits_local(job, most.capacity, most.radix))
    most.capacity /= 2;
  /* The GPUs that tell of a warp or a wavefront fetch by sectors, and have registers for slices.
     Those leave room for one group at a time, and pay only where they keep a line in one piece. */
  bool is_large = job->device->sub_group_size >= 32;
  bool just_misses = points == 2 * most.capacity || shape.columns == 2 * most.capacity;
  most.slices = cls_knob(job, "slices", is_large && just_misses && !is_half ? 2 : 1);
  most.lines = cls_knob(job, "lines",
                        is_large ? fastest_lines(job, most) : CACHE_LINE / (2 * real_bytes(job)));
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

static uint64_t stages_of(pass trip, uint64_t radix) {
  return trip.length > 1 ? cls_divide_up(bits_of(trip.length), bits_of(radix)) : 1;
}

static void begin_program(cls_job *job, const char *file, pass trip, uint64_t width,
                          uint64_t radix) {
  roots_program(job, file, width);
  cls_define(job, "SORTS", trip.sorts);
  cls_define(job, "IN_PLACE", trip.is_in_place);
  cls_define(job, "LENGTH_BITS", bits_of(trip.length));
  cls_define(job, "STRIDE_BITS", bits_of(trip.stride));
  cls_define(job, "ROW_BITS", trip.sorts ? bits_of(trip.sorted_rows) : 0);
  cls_define(job, "STACK_BITS", bits_of(trip.stack));
  cls_define(job, "INNER_BITS", bits_of(trip.inner));
  cls_define(job, "POINT_BITS", bits_of(radix));
  cls_define(job, "STAGES", stages_of(trip, radix));
}

/* The lowest radix that takes no more stages, since it leaves room for more groups. Its tile is
   smaller too, which must not shorten the runs of memory that lie far apart. */
static uint64_t gpu_radix(const cls_job *job, const limits *most, pass trip, uint64_t highest) {
  uint64_t radix = cls_min(highest, trip.length);
  uint64_t least_tile = trip.length * cls_min(cls_min(most->lines, 16), trip.stride);
  for (uint64_t lower = radix / 2; lower > 1 && trip.stride <= FAR_STRIDE; lower /= 2)
    if (stages_of(trip, lower) == stages_of(trip, radix) && most->group * lower >= least_tile &&
        fits_local(job, most->group * lower, lower))
      radix = lower;
  return radix;
}

static cls_range gpu_program(cls_job *job, const limits *most, pass trip) {
  uint64_t slices = cls_divide_up(trip.length, most->capacity);
  uint64_t radix = gpu_radix(job, most, trip, slices * most->radix);
  bool regroups = trip.sorts && trip.stride == 1 && radix == trip.length && radix > 1 &&
                  slices == 1 && job->precision != CLS_FP64;
  /* Short lines in one piece are shared all the same, so that neighbours fill a memory sector. */
  while (!regroups && trip.sorts && radix > 2 && trip.length / radix < (radix > 4 ? 8 : 4) &&
         trip.length / radix < most->group)
    radix /= 2;
  uint64_t team = trip.length / radix;
  uint64_t lines = cls_min(most->group / team, slices * most->capacity / trip.length);
  begin_program(job, "fourier/pass_gpu.cl", trip, 1, radix);
  cls_define(job, "GROUP", lines * team);
  cls_define(job, "SLOTS",
             team > 1 || regroups ? gpu_slots(lines * trip.length / slices, radix) : 1);
  cls_define(job, "SLICES", slices);
  cls_define(job, "REGROUPS", regroups);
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
  uint64_t bytes = point_bytes(job);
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
