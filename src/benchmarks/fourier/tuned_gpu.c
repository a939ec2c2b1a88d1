/* Chooses the group, radix and tile of each pass of kernels/fourier/pass_gpu.cl.

   The thresholds are empirical. docs/performance.md gives the kernel times that they reach on an
   NVIDIA H200, beside VkFFT's. */
#include "benchmarks/fourier/tuned_gpu.h"

#include "benchmarks/common/stream.h"
#include "benchmarks/fourier/pass_program.h"

enum {
  GPU_GROUP = 256,  /* work-items in a large group; a small one has half as many */
  BANKS = 32,       /* of local memory */
  SECTOR = 32,      /* bytes in the smallest access to global memory */
  FAR_STRIDE = 1024 /* in points; a pass with a longer stride keeps the highest radix */
};

/* What the device and the knobs allow. */
typedef struct {
  uint64_t group, radix, lines, slices;
  uint64_t capacity; /* points that a group holds, without slices */
  line_limits longest;
} limits;

/* Reals of local memory for this many points, with the padding that pass_gpu.cl adds. */
static uint64_t local_reals(uint64_t points, uint64_t radix) {
  return points + points / radix + BANKS;
}

static bool fits_local(const cls_job *job, uint64_t points, uint64_t radix) {
  return local_reals(points, radix) * real_bytes(job) <= job->device->local_bytes;
}

static line_limits gpu_longest(limits limit, uint64_t length) {
  uint64_t contiguous = cls_min(within_stages(length, limit.radix), limit.slices * limit.capacity);
  return (line_limits){contiguous,
                       cls_min(contiguous, cls_max(limit.radix, limit.capacity / limit.lines)),
                       contiguous};
}

/* How many interleaved lines move together: four sectors' worth, or fewer where that saves a pass.
   Accesses of a single sector slow a pass by a third. */
static uint64_t fastest_lines(const cls_job *job, limits limit) {
  uint64_t shortest = SECTOR / point_bytes(job), best = 0;
  size_t fewest = SIZE_MAX;
  for (limit.lines = 4 * shortest; limit.lines >= shortest; limit.lines /= 2) {
    size_t count = passes_of(fourier_shape_of(job), gpu_longest(limit, LONGEST_LINE)).count;
    if (count < fewest) {
      fewest = count;
      best = limit.lines;
    }
  }
  return best;
}

static limits gpu_limits(cls_job *job) {
  fourier_shape shape = fourier_shape_of(job);
  uint64_t points = fourier_points(shape);
  /* On a small problem, large tiles leave most compute units idle, which costs more than a pass. */
  bool is_small = shape.count * points <= (uint64_t)job->device->compute_units * GPU_GROUP * 16;
  bool has_large_group = points > GPU_GROUP * 8 && (!is_small || points <= GPU_GROUP * 16);
  /* Radix 32 takes 100 registers. OpenCL cannot tell how many there are, so a large local memory
     stands for a large register file. From 64 to 4096 points, only fp16 gains from it. */
  bool is_half = job->precision == CLS_FP16;
  bool takes_radix_32 = !is_small && (points <= 32 || points > GPU_GROUP * 16 || is_half) &&
                        fits_local(job, GPU_GROUP * 32, 32);
  limits limit = {.group = cls_group_size(job, has_large_group ? GPU_GROUP : GPU_GROUP / 2),
                  .radix = cls_knob(job, "radix", takes_radix_32 ? 32 : 16)};
  limit.capacity = limit.group * limit.radix;
  while (limit.capacity > limit.radix && !fits_local(job, limit.capacity, limit.radix))
    limit.capacity /= 2;
  /* GPUs that report a warp or a wavefront fetch by sectors, and have the registers for slices.
     With slices a compute unit holds one group at a time, which pays only if a line then fits in
     one pass. */
  bool has_warps = job->device->sub_group_size >= 32;
  bool needs_two_slices = points == 2 * limit.capacity || shape.columns == 2 * limit.capacity;
  limit.slices =
      cls_knob(job, "slices", has_warps && needs_two_slices && !is_small && !is_half ? 2 : 1);
  limit.lines = cls_knob(
      job, "lines", has_warps ? fastest_lines(job, limit) : CACHE_LINE / (2 * real_bytes(job)));
  uint64_t length = cls_max(4, cls_min(LONGEST_LINE, limit.slices * limit.capacity));
  limit.longest = gpu_longest(limit, cls_knob(job, "length", length));
  return limit;
}

/* The lowest radix that takes no more stages, since it leaves room for more groups. Its tile is
   smaller too, and must still hold enough interleaved lines for strided accesses to coalesce. */
static uint64_t gpu_radix(const cls_job *job, const limits *limit, fourier_pass pass,
                          uint64_t highest) {
  uint64_t radix = cls_min(highest, pass.length);
  uint64_t smallest_tile = pass.length * cls_min(cls_min(limit->lines, 16), pass.stride);
  for (uint64_t lower = radix / 2; lower > 1 && pass.stride <= FAR_STRIDE; lower /= 2)
    if (stages_of(pass, lower) == stages_of(pass, radix) && limit->group * lower >= smallest_tile &&
        fits_local(job, limit->group * lower, lower))
      radix = lower;
  return radix;
}

static cls_range gpu_program(cls_job *job, const limits *limit, fourier_pass pass) {
  uint64_t slices = cls_divide_up(pass.length, limit->capacity);
  uint64_t radix = gpu_radix(job, limit, pass, slices * limit->radix);
  bool transposes = pass.reorders && pass.stride == 1 && radix == pass.length && radix > 1 &&
                    slices == 1 && job->precision != CLS_FP64;
  /* Even a short line gets a team of several work-items, so that their accesses fill a sector. */
  while (!transposes && pass.reorders && radix > 2 && pass.length / radix < (radix > 4 ? 8 : 4) &&
         pass.length / radix < limit->group)
    radix /= 2;
  uint64_t team = pass.length >> bits_of(radix);
  uint64_t lines = cls_min(limit->group * radix, slices * limit->capacity) >> bits_of(pass.length);
  pass_program(job, "fourier/pass_gpu.cl", pass, 1, radix);
  cls_define(job, "GROUP", lines * team);
  cls_define(job, "LOCAL_REALS",
             team > 1 || transposes ? local_reals(lines * pass.length / slices, radix) : 1);
  cls_define(job, "SLICES", slices);
  cls_define(job, "TRANSPOSES", transposes);
  return cls_range_1d(pass.lines * team, lines * team);
}

void fourier_on_gpu(cls_job *job) {
  limits limit = gpu_limits(job);
  pass_list list = passes_of(fourier_shape_of(job), limit.longest);
  for (size_t at = 0; at < list.count; at++) {
    cls_range range = gpu_program(job, &limit, list.items[at]);
    cls_define(job, "BACKWARD", at % 2);
    pass_launch(job, list.items[at], range);
  }
}
