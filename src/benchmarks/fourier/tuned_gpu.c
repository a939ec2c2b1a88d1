/* Shapes the passes of kernels/fourier/pass_gpu.cl to the device. */
#include "benchmarks/fourier/tuned.h"

enum { GPU_GROUP = 256, BANKS = 32, SECTOR = 32, FAR_STRIDE = 1024 };

/* What the device and the knobs allow. */
typedef struct {
  uint64_t group, radix, lines, slices;
  uint64_t capacity; /* points that a group holds, without slices */
  line_limits longest;
} limits;

/* Reals of local memory for this many points, with the gaps that pass_gpu.cl leaves. */
static uint64_t gpu_slots(uint64_t points, uint64_t radix) {
  return points + points / radix + BANKS;
}

static bool fits_local(const cls_job *job, uint64_t points, uint64_t radix) {
  return gpu_slots(points, radix) * real_bytes(job) <= job->device->local_bytes;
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
  /* Large tiles would leave most units idle, and then a further pass costs less than they do. */
  bool is_scant = shape.count * points <= (uint64_t)job->device->compute_units * GPU_GROUP * 16;
  bool has_large_group = points > GPU_GROUP * 8 && (!is_scant || points <= GPU_GROUP * 16);
  /* Radix 32 takes 100 registers, so local memory must show a large core. Between 64 and 4096
     points, only halves move fast enough to gain from it. */
  bool is_half = job->precision == CLS_FP16;
  bool is_wide = !is_scant && (points <= 32 || points > GPU_GROUP * 16 || is_half) &&
                 fits_local(job, GPU_GROUP * 32, 32);
  limits most = {.group = cls_group_size(job, has_large_group ? GPU_GROUP : GPU_GROUP / 2),
                 .radix = cls_knob(job, "radix", is_wide ? 32 : 16)};
  most.capacity = most.group * most.radix;
  while (most.capacity > most.radix && !fits_local(job, most.capacity, most.radix))
    most.capacity /= 2;
  /* The GPUs that tell of a warp or a wavefront fetch by sectors, and have registers for slices.
     Those leave room for one group at a time, and pay only where they keep a line in one piece. */
  bool is_large = job->device->sub_group_size >= 32;
  bool just_misses = points == 2 * most.capacity || shape.columns == 2 * most.capacity;
  most.slices = cls_knob(job, "slices", is_large && just_misses && !is_scant && !is_half ? 2 : 1);
  most.lines = cls_knob(job, "lines",
                        is_large ? fastest_lines(job, most) : CACHE_LINE / (2 * real_bytes(job)));
  uint64_t length = cls_max(4, cls_min(LONGEST_LINE, most.slices * most.capacity));
  most.longest = gpu_longest(most, cls_knob(job, "length", length));
  return most;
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
  uint64_t team = trip.length >> bits_of(radix);
  uint64_t lines = cls_min(most->group * radix, slices * most->capacity) >> bits_of(trip.length);
  pass_program(job, "fourier/pass_gpu.cl", trip, 1, radix);
  cls_define(job, "GROUP", lines * team);
  cls_define(job, "SLOTS",
             team > 1 || regroups ? gpu_slots(lines * trip.length / slices, radix) : 1);
  cls_define(job, "SLICES", slices);
  cls_define(job, "REGROUPS", regroups);
  return cls_range_1d(trip.lines * team, lines * team);
}

void fourier_on_gpu(cls_job *job) {
  limits most = gpu_limits(job);
  pass_list list = passes_of(fourier_shape_of(job), most.longest);
  for (size_t at = 0; at < list.count; at++) {
    cls_range range = gpu_program(job, &most, list.items[at]);
    cls_define(job, "BACKWARD", at % 2);
    pass_launch(job, list.items[at], range);
  }
}
